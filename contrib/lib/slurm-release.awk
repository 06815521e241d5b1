# Prints the release in the META file of Slurm's source, as 24.11.5.
{ field[$1] = $2 }
END { printf "%d.%02d.%d\n", field["Major:"], field["Minor:"], field["Micro:"] }
