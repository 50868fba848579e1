"""Things that hold named entries: zip files, directories, the JDK image."""
