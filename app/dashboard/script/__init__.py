"""The script and its theme. They are kept apart because Streamlit takes over a `pages` folder beside its script."""
