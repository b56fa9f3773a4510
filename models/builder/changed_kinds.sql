select distinct kind from raw.revisions where revision > $revision
