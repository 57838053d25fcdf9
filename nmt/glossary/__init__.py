"""The user's terms: read them, find them in a sentence, audit them."""
