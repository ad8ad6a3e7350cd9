"""Makes up histories: what the senders of some feeds, and the person who runs them, do from run to run.

A history has people and attribute names of its own, so many fit into one project.
A new kind of feed needs an entry in history_kinds.py, and a new thing that can happen needs one in Sender.actions.
"""

import gzip
import hashlib
import json
from collections import Counter
from copy import deepcopy
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from random import Random

from history_kinds import KINDS, OWN_IDS

FIRST_DAY = date(2026, 3, 10)
FORMATS = ["csv", "caret", "jsonl"]
LAYOUTS = [{"dated_folders": True}, {"file_order": "name"}, {"file_order": "modified"}]
STRATEGIES = ["set", "set_or_clear", "set_if_empty", "add", "sum"]
CHANGING_KINDS = ("users", "groups", "products", "orders")
ERASED_ID = "erased-person"
# It compares records. The build that blanks a line has still shown it to the processor, so those are not counted.
PROCESSOR = """
    select record_id, upper({tier}) as {tier},
        count(*) filter (where concat_ws('', id, customer_id) <> '{erased}') over (partition by {tier}) > 9 as is_common
    from {{{{ feed_records('{feed}', ['{tier}', 'id', 'customer_id']) }}}} where {tier} is distinct from '{left_out}'
"""


@dataclass
class File:
    feed: str
    name: str
    day: date
    modified: datetime
    content: bytes
    is_broken: bool
    lands: bool  # for certain, in the run that lists it
    is_mistake: bool  # it will be retracted for good
    correction: "File | None" = None  # the version that will be reloaded in its place, unless it has a dated folder

    @property
    def key(self):
        return self.feed, self.name, hashlib.sha256(self.content).hexdigest()

    @property
    def corrected_content(self):
        return self.correction.corrected_content if self.correction else self.content


@dataclass
class Run:
    """In this order: the configuration changes, files are reloaded, files come or are touched, decisions follow."""

    feeds: dict = field(default_factory=dict)
    seeds: dict = field(default_factory=dict)
    processors: dict = field(default_factory=dict)
    reloads: list = field(default_factory=list)  # (feed, the version to read by name, or None for all files)
    files: list = field(default_factory=list)
    touches: list = field(default_factory=list)
    decisions: list = field(default_factory=list)  # (command, file)


class Sender:
    """One feed, through all the runs."""

    def __init__(self, name, history, settings, random, runs):
        self.name, self.history, self.settings, self.random, self.runs = name, history, settings, random, runs
        self.is_dated, self.is_snapshot = "dated_folders" in settings, settings.get("mode") == "snapshot"
        self.takes_versions = self.is_dated or settings.get("changed_files") == "import"
        self.latest, self.busy_until = {}, {}  # by file name
        self.now, self.sent_count, self.day = 0, 0, FIRST_DAY
        self.tier = {"feed": name, "action": "keep", "source_field": f"{history}_tier", "mapping": history}
        self.score = {"feed": name, "action": "keep", "source_field": f"{history}_score"}
        own_id = {"feed": name, "action": "rename", "source_field": "id", "target_field": OWN_IDS.get(settings["kind"])}
        self.rules = [self.tier, self.score] + [own_id] * (settings["kind"] in OWN_IDS)

    def actions(self):
        """{name: (its weight now, what does it)}"""
        pick, send, next_day, run = self.random.choice, self.send, self.next_day, self.runs[self.now]
        free = [file for name, file in self.latest.items() if self.busy_until[name] < self.now]
        sound = [file for file in free if file.lands and not file.is_mistake]
        broken = [file for file in free if file.is_broken]
        settled = [file for file in free if file.lands or file.is_mistake]
        can_be_stale = self.is_snapshot and self.settings.get("file_order") == "name"
        can_lack_a_part = self.is_snapshot and self.is_dated
        counts_twice = self.settings["kind"] in ("transactions", "events") or self.settings.get("mode") == "incremental"
        return {
            "next delivery": (4, lambda: send(next_day())),
            "out-of-order file": (2 + 3 * can_be_stale, lambda: send(self.day - timedelta(pick([1, 3, 5])))),
            "late part": (self.is_dated and free and 3, lambda: send(pick(free).day)),
            "new version": (free and 4, lambda: send(old=pick(free))),
            "broken file": (1, lambda: send(self.day, is_broken=True)),
            "broken part": (can_lack_a_part and sound and 8, lambda: send(pick(sound).day, is_broken=True)),
            "broken version": (sound and 1, lambda: send(old=pick(sound), is_broken=True)),
            "mended file": (broken and 3, lambda: send(old=pick(broken))),
            "duplicate": (sound and 1 + 4 * counts_twice, lambda: send(next_day(), copy_of=pick(sound))),
            "empty file": (0.3 + 2.5 * self.is_snapshot, lambda: send(next_day(), line_count=0)),
            "bad lines": (1.5, lambda: send(next_day(), bad_share=pick([0.5, 1]), line_count=24)),
            "touched file": (settled and 2, lambda: run.touches.append(self.occupy(pick(settled)))),
            "reloaded feed": (free and 1, lambda: run.reloads.append((self.name, None))),
            "reloaded file": (sound and 1, lambda: run.reloads.append((self.name, self.occupy(pick(sound))))),
            "reloaded version": (sound and 2, lambda: send(old=pick(sound), is_reloaded=True)),
            "retraction undone": (sound and 2, lambda: self.retract_for_a_while(pick(sound))),
        }

    def changes(self):
        """{name: (the rule or settings, the key, its values with the default first)}"""
        kind = self.settings["kind"]
        changes = {
            "new cast": (self.score, "cast_to", ["", "integer", "float"]),
            "new mapping": (self.tier, "mapping", ["", self.history]),
            "new null values": (self.settings, "null_values", [[], ["B"], ["lots"]]),
            "new reject limit": (self.settings, "max_rejected_share", [0.1, 0.9]),
            "new way to merge": (self.settings, "shared_ids", ["separate", "merge"]),
            "new way to match": (self.settings, "create_profiles", [True, False]),
            "new strategy": kind in ("users", "groups") and (self.score, "strategy", STRATEGIES),
            "new consent": kind not in ("consent", *OWN_IDS) and (self.settings, "requires_consent", [None, "ads"]),
            "new retention": kind in ("events", "pages", "user_matches")
            and (self.settings, "retention_days", [None, 33]),
            "new priority": kind in ("users", "groups") and (self.settings, "priority", [0, 1, -1]),
            "new prefix": kind in ("users", "pages") and (self.settings, "attribute_prefix", [None, "other_"]),
            "new deletions": kind in CHANGING_KINDS
            and (self.settings, "deleted_when", [{}, {f"{self.history}_tier": ["s"]}]),
            "new time of change": kind in CHANGING_KINDS
            and self.settings.get("mode", "incremental") in ("incremental", "replace")
            and (self.settings, "updated_at", [None, f"{self.history}_edited"]),
            "new guests": kind in ("orders", "events", "transactions")
            and (self.settings, "anonymous", ["reject", "keep"]),
            "new pii": kind == "users" and (self.settings, "pii", ["allow", "reject"]),
        }
        return {name: change for name, change in changes.items() if change}

    def act(self):
        actions = self.actions()
        [name] = self.random.choices([*actions], [weight or 0 for weight, _ in actions.values()])
        actions[name][1]()
        return name

    def change_rules(self, counts):
        """Makes the change that is rarest so far."""
        name = min(self.changes(), key=counts.get)
        place, key, values = self.changes()[name]
        place[key] = self.random.choice([value for value in values if value != place.get(key, values[0])])
        return name

    def occupy(self, file, until=None):
        self.busy_until[file.name] = until or self.now
        return file

    def next_day(self):
        self.day += timedelta(2)
        return self.day

    def later_run(self):
        return self.random.randrange(self.now, len(self.runs))

    def retract_for_a_while(self, file):
        end = self.later_run()
        self.runs[self.now].decisions.append(("retract", self.occupy(file, end)))
        self.runs[end].decisions.append(("approve", file))

    def send(self, day=None, old=None, copy_of=None, is_broken=False, is_reloaded=False, **lines):
        self.sent_count += 1
        day = day or old.day
        ending = f"{self.random.choice('abc')}{self.sent_count}.txt"
        is_packed = (old or copy_of).name.endswith(".gz") if old or copy_of else self.random.random() < 0.3
        name = old.name if old else f"{day}{'/' if self.is_dated else '_'}{ending}{'.gz' * is_packed}"
        # The blank lines keep a file's versions apart.
        content = (self.text(day, **lines) + "\n" * self.sent_count).encode()
        content = copy_of.content if copy_of else gzip.compress(content, mtime=0) if is_packed else content
        if is_broken:
            content = content[:-5] if is_packed else content + b"caf\xe9\n"
        # A version that has not landed leaves no trace once the next one comes, so a retraction cannot bring it back.
        is_mistake = not is_reloaded and (not old or old.lands) and self.random.random() < 0.3
        lands = not is_broken and (not old or self.takes_versions or is_reloaded)
        modified = datetime.combine(day, time(self.random.randrange(24), 0, self.sent_count))
        file = self.latest[name] = File(self.name, name, day, modified, content, is_broken, lands, is_mistake)

        self.occupy(file)
        if is_reloaded:
            old.correction = None if self.is_dated else file
            self.runs[self.now].reloads.append((self.name, file))
        else:
            self.runs[self.now].files.append(file)
        if is_mistake:
            end = self.later_run()
            self.runs[end].decisions.append(("retract", file))
            if not (lands and self.takes_versions):  # A next version would wipe it out, or be kept out by it.
                self.occupy(file, end)

    def text(self, day, line_count=None, bad_share=0.06):
        random, form = self.random, self.settings["format"]
        count = random.randint(2, 6) if line_count is None else line_count
        records = [self.record(day, bad_share) for _ in range(count)]
        if self.is_snapshot and line_count is None and random.random() < 0.5:  # enough to be missed in the next one
            records += [{"id": f"{self.history}-crowd{number}"} for number in range(110)]
        columns = [*self.record(day, 0)]
        random.shuffle(columns)
        header = [",".join(random.choice([name, name.upper()]) for name in columns)] if form == "csv" else []
        return "\n".join(header + [line(form, columns, record) if record else "{,^^" for record in records])

    def record(self, day, bad_share):
        """None for a malformed line."""
        random, history = self.random, self.history
        person = random.randrange(4 + 2 * self.now)  # Newcomers are first seen in files of every sort.
        customer = f"{history}-c{person}"
        email = f"{history}-{person if random.random() < 0.7 else random.randrange(person + 1)}@example.com"
        if random.random() < 0.1:
            customer, email = f"'{customer}", f"<{email.upper()}>"
        if self.settings["format"] == "caret":
            record = {"id": email if self.settings.get("id_type") == "email" else customer}
        else:
            record = {"id": customer, "email": email} | random.choice([{}, {}, {}, {"id": ""}, {"email": ""}])
        id_types = self.settings.get("ids") or [self.settings.get("id_type")]
        if "customer_id" in id_types and random.random() < 0.05:
            record = {"id": ERASED_ID} | ({"email": ""} if "email" in record else {})
        record |= KINDS[self.settings["kind"]][0](self, day)
        if random.random() >= bad_share:
            return record
        not_a_number = record | {f"{history}_score": "lots"}  # Whether this is rejected depends on the rules.
        blocked = record | {name: "null" for name in ["id", "email"] if name in record}
        return random.choice([None, blocked, not_a_number, not_a_number])


def line(form, columns, record):
    if form == "csv":
        return ",".join(str(record.get(name, "")) for name in columns)
    if form == "caret":
        return record["id"] + "^" + ";".join(f"{name}:{value}" for name, value in record.items() if name != "id")
    return json.dumps(record)


def fix(action, customer, id_type, id_value):
    other = {"other_id_type": id_type, "other_id_value": id_value}
    return {"action": action, "id_type": "customer_id", "id_value": customer} | other


def make_senders(random, history_count, runs):
    """Three histories in a row give each sort of feed every layout and every format. Any more have only users."""
    sorts = [{"kind": kind} | settings for kind, (_, choices) in KINDS.items() for settings in choices]
    strategies = random.sample(STRATEGIES, len(STRATEGIES))
    for position, sort in enumerate(sorts):
        formats, layouts = random.sample(FORMATS, len(FORMATS)), random.sample(LAYOUTS, len(LAYOUTS))
        for number in range(history_count if sort["kind"] == "users" else 3):
            name, form = f"h{number}_{sort.get('mode', sort['kind'])}_{position}", formats[number % len(formats)]
            settings = sort | layouts[number % len(layouts)] | {"format": form}
            if form == "caret" and sort["kind"] not in OWN_IDS:
                settings["id_type"] = random.choice(["customer_id", "email"])
            elif sort["kind"] not in OWN_IDS:
                settings["ids"] = {random.choice(["customer_id", "customer_id", "visitor_id"]): "id", "email": "email"}
            if "file_order" in settings:
                settings["changed_files"] = random.choice(["import", "skip"])
            sender = Sender(name, f"h{number}", settings, random, runs)
            if sort["kind"] in ("users", "groups"):
                sender.score["strategy"] = strategies[(position * history_count + number) % len(strategies)]
                sender.tier["strategy"] = random.choice([name for name in STRATEGIES if name != "sum"])
            yield sender


def make_runs(seed, history_count, run_count):
    """Returns the runs, and how often each thing happens in them, if only 0 times."""
    random, runs = Random(seed), [Run() for _ in range(run_count)]
    senders = [*make_senders(random, history_count, runs)]
    random.shuffle(senders)
    counts = Counter({name: 0 for sender in senders for name in sender.actions() | sender.changes()})
    tiers = {sender.history: "gold" for sender in senders}
    for now, run in enumerate(runs):
        # Some feeds are taken out of feeds.yml for a run.
        needed = {file.feed for _, file in run.decisions}
        present = [one for one in senders if one.name in needed or now in (0, run_count - 1) or random.random() < 0.9]
        counts["feed left out"] += len(senders) - len(present)
        for sender in present:
            sender.now = now
            counts.update(sender.act() for _ in range(random.randint(1, 3)))
            if now and random.random() < 0.45:  # Most feeds keep their stored work.
                counts[sender.change_rules(counts)] += 1
        if now == run_count - 2:
            tiers[random.choice([*tiers])] = "golden"
        run.feeds = {sender.name: deepcopy(sender.settings) for sender in present}
        run.processors = {
            one.name: PROCESSOR.format(
                feed=one.name, erased=ERASED_ID, tier=f"{one.history}_tier", left_out=random.choice("BS")
            )
            for one in senders
            if one.name in ("h0_incremental_0", "h1_snapshot_3", "h2_orders_11")
        }
        run.seeds = {
            "field_rules": [dict(rule) for sender in senders for rule in sender.rules],
            "value_mappings": [{"mapping": name, "from_value": "G", "to_value": to} for name, to in tiers.items()],
            # A new blocked id outdates the work of all feeds, so it comes early.
            "blocked_ids": [{"id_value": value} for value in ["null"] + ["h0-c1"] * (now > 0)],
            "identity_fixes": [
                fix("link", f"h{now}-c0", "customer_id", f"h{now}-c2"),
                fix("unlink", f"h{now + 1}-c1", "email", f"h{now + 1}-1@example.com"),
            ],
        }
    for sender in senders:  # By chance alone, too few copies are of a file that is imported.
        weight, duplicate = sender.actions()["duplicate"]
        if weight and sender.settings["kind"] in ("transactions", "events"):
            duplicate()
    return runs, counts
