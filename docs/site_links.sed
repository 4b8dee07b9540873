# For Doxygen: a link to a header goes to its page, and one to any other file becomes its path.
s#\]([./]*[a-z/]*/\([a-z_]*\.\(cuh\|hpp\)\))#](@ref \1)#g
s#\[\([^]]*\)\](\(\.\./\)*\([a-z0-9/]*\.\(cpp\|json\)\))#\1 (`\3`)#g
