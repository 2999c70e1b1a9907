"""What differs by kind of record: how its names are read, indexed and compared."""
