//! Keys, SQLCipher stores and the search index.
