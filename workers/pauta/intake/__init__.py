"""Finding documents in folders, archives and object stores, and reading what sheets say of their cases."""
