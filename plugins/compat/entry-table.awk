# Reads the source of one of Slurm's plugin interfaces, and prints a header that compiles only if
# each function which Slurm looks up is declared with the type through which Slurm calls it.

/^typedef struct.*_ops / { is_in_struct = 1 }
is_in_struct { print }
is_in_struct && /^}/ {
	is_in_struct = 0
	table_type = $2
	sub(/;/, "", table_type)
}

/^static const char \*syms\[\]/ { is_in_names = 1 }
is_in_names && split($0, fields, "\"") == 3 { functions = functions "\t" fields[2] ",\n" }
is_in_names && /^}/ { is_in_names = 0 }

END {
	if (!table_type || !functions)
		exit 1
	print "#pragma GCC diagnostic error \"-Wincompatible-pointer-types\""
	print "static_assert(sizeof((" table_type "){\n" functions "}));"
}
