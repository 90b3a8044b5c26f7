"""What every part of the library needs: checks of input, files, parallel jobs and compilation."""
