select kind from measured_kinds
