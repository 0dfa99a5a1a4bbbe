"""The terms and postings of the search index."""
