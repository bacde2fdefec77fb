# Every other building. The rules do its work.
name: building
