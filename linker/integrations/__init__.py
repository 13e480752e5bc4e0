"""kblink inside other libraries, and theirs inside kblink."""
