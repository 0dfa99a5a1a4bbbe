"""Autoimmune against infectious encephalitis: the facts, the published criteria and a trained classifier."""
