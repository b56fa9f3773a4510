"""Parts of pages, each drawn by `show(viewer, filters)`."""
