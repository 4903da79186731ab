"""The retention policy: what a new run does with each earlier entry of the manifest."""

from dataclasses import dataclass, field, replace

from why_sigmoid.storage.output_directory.manifest import ManifestEntry


@dataclass
class RetentionPlan:
    """An earlier entry that is in neither list is superseded, and its files are deleted."""

    retained: list[ManifestEntry] = field(default_factory=list)
    archived: list[ManifestEntry] = field(default_factory=list)


def plan_retention(earlier_entries: list[ManifestEntry], new_entry: ManifestEntry) -> RetentionPlan:
    """Return which of `earlier_entries` are retained in the directory, and which are archived, when
    `new_entry` is committed. The others are superseded.
    """
    plan = RetentionPlan()
    for entry in earlier_entries:
        shared_names = entry.checksums.keys() & new_entry.checksums.keys()
        other_checksums = {
            file_name: checksum
            for file_name, checksum in entry.checksums.items()
            if file_name not in shared_names
        }
        has_conflict = any(
            entry.checksums[name] != new_entry.checksums[name] for name in shared_names
        )
        has_same_rows = entry.provenance.rows_digest == new_entry.provenance.rows_digest
        if new_entry.command == "storyboard" and entry.command != "storyboard":
            plan.retained.append(entry)
        elif entry.provenance.source_digest != new_entry.provenance.source_digest:
            plan.archived.append(entry)
        elif not other_checksums or entry.command == new_entry.command == "pack":
            continue
        elif new_entry.command == "storyboard":
            # Sheets do not refer to each other, so only those of outdated rows are superseded.
            if has_same_rows:
                plan.retained.append(replace(entry, checksums=other_checksums))
        elif has_conflict or (new_entry.command == "pack" and not has_same_rows):
            plan.archived.append(entry)
        else:
            plan.retained.append(entry)
    return plan
