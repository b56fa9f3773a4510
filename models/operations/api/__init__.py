"""The API's state: tokens, and the inbox of pushes."""
