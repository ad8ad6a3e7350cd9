# No build reads these views, and none has a test of its grain, which would. `firstparty prune` does.
models:
  - name: int_aged_parts
    description: One row per imported text file, with whether its delivery is older than `keep_days`.

  - name: int_counting_lines
    description: One row per line that is in force, or would be if it were matched and had consent.

  - name: int_expiries
    description: One row per line that has outlived `retention_days`, with the time at which it did.

  - name: int_remaining_people
    description: One row per profile, product or group that has not left.

  - name: int_old_order_rows
    description: One row per line of an old delivery of an `orders` feed with `keep_days`, with whether it is still needed.

  - name: int_old_lines
    description: One row per line of an old delivery of a feed with `keep_days`, with the facts on which `pruned_lines` decides.

  - name: int_withdrawn_lines
    description: One row per line of a retracted or replaced file of a feed with `keep_days`, with the time of that.

  - name: int_pruned_parts
    description: One row per text file that `firstparty prune` changes or seals, with its lines that go and their counts.
