"""The compiled loop behind the fitting of choices."""
