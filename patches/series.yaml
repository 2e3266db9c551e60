# llboot's own patches for each release, in order, as paths below this folder:
#   19.1.7: [19/some-fix.patch]
# Each starts with the reason for it, and applies with -p1 at the root of the source.
