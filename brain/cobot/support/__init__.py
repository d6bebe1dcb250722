"""What every layer uses: errors, reading and writing files, and the home folder."""
