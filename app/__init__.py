"""What people touch: commands, pages, charts and exports."""
