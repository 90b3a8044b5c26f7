"""What all the chapters share: claims, tables, marks and stored searches."""
