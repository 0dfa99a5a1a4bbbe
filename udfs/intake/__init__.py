"""From a source's cells to typed, pseudonymised rows, or to a reason for rejecting them."""
