"""The Parquet copy that every page, report and export reads."""
