"""The user's terms: read from a file, found in a text, checked against a corpus."""

from nmt.glossary.glossary import Glossary

__all__ = ["Glossary"]
