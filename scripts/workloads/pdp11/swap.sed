/^\./d
s/\([a-z][a-z]*\) \([a-z][a-z]*\)/\2 \1/
y/abc/ABC/
