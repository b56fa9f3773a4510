"""The routes for programs, on the dashboard's port."""
