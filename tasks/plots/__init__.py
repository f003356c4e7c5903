"""The accuracy reports that are pages: what is plotted, how it is drawn, and the files."""
