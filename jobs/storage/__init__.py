"""The output folder: staging, versions and the manifest."""
