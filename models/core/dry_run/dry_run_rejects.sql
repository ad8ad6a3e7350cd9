-- One row per problem of a line that was not rejected before: in a new file, or under a changed rule.

select rejected.* {{ exclude('line') }}
from {{ ref('rejected_lines') }} as rejected
anti join {{ source('earlier', 'rejected_lines') }} as earlier
    on
        rejected.file_id = earlier.file_id
        and rejected.source_file = earlier.source_file
        and rejected.archive_member is not distinct from earlier.archive_member
        and rejected.line_number = earlier.line_number
