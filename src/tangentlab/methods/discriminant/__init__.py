"""Methods that learn from labels what tells the classes apart."""
