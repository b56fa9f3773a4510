"""What the routes keep: tokens, and pushes on their way to the warehouse."""
