"""A folder for each page. `page.py` and `tab_*.py` are scripts that Streamlit runs; the rest are their panels."""
