# shellcheck shell=bash
#
# The virtual node: 2 sockets of 2 NUMA nodes of 2 cores of 2 threads, with 4 GiB, in software
# emulation. NUMA node N has the CPUs 2N and 2N+1, and their siblings are 8 higher. Each NUMA node
# has one PCI card, as a mock GPU. The guest sees this machine's files, but cannot write
# them. Source this inside contrib/lib/sandbox.

MACHINE=/run/machine
NODE_SUPPORT=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)

# Emulation is slow for hardening, self-tests and tracing, which no test needs, and for each call
# between CPUs. So the kernel boots on one CPU, and init starts the others.
KERNEL_PARAMETERS=(console=ttyS0 quiet panic=-1 tsc=reliable 8250.nr_uarts=8 maxcpus=1 noreplace-smp
	mitigations=off nokaslr rodata=off init_on_alloc=0 hardened_usercopy=off lsm=capability audit=0
	cryptomgr.notests nowatchdog numa_balancing=disable random.trust_cpu=on
	"initcall_blacklist=tracer_init_tracefs,trace_eval_init,ftrace_check_for_weak_functions,init_kprobe_trace,jent_mod_init")

print_bytes() {
	printf '%b' "$(printf '\\x%02x' "$@")"
}

# The ACPI table that numbers the CPUs. QEMU's own makes siblings adjacent, as Slurm's abstract
# numbers are, which would hide code that confuses the two.
write_cpu_table() {
	local body=(0 0 0xE0 0xFE 1 0 0 0) head thread pin sum=0 byte
	for thread in {0..14..2} {1..15..2}; do
		body+=(0 8 "$thread" "$thread" 1 0 0 0)
	done
	body+=(1 12 0 0 0 0 0xC0 0xFE 0 0 0 0 2 10 0 0 2 0 0 0 0 0 4 6 255 0 0 1)
	for pin in 5 9 10 11; do
		body+=(2 10 0 "$pin" "$pin" 0 0 0 13 0)
	done
	# A table replaces the firmware's if it has the same OEM id and a higher revision.
	read -ra head < <({
		printf APIC && print_bytes $((36 + ${#body[@]})) 0 0 0 1 0
		printf 'BOCHS BXPC    ' && print_bytes 2 0 0 0 && printf BXPC && print_bytes 1 0 0 0
	} | od -An -v -tu1 -w36)
	for byte in "${head[@]}" "${body[@]}"; do
		sum=$((sum + byte))
	done
	head[9]=$((-sum & 255))
	print_bytes "${head[@]}" "${body[@]}"
}

# Prints the programs that nearly every test runs, with their plugins, libraries and configuration.
list_hot_files() {
	local programs
	mapfile -t programs < <(
		type -P bash cat env find grep hostname ip ln mkdir mknod mount rm sed setpriv setsid sleep sort \
			munged salloc sbatch scancel sinfo slurmctld slurmd slurmstepd squeue srun
		compgen -G "$FAIRWAY_BUILD/.libs/*.so"
	)
	printf '%s\n' "${programs[@]}" "$(find_stock_plugin_directory)"/*.so \
		"$FAIRWAY_BUILD"/tests/node/support/{allocate_memory,print_binding} \
		/etc/{group,hosts,ld.so.cache,localtime,nsswitch.conf,passwd}
	ldd "${programs[@]}" 2>/dev/null | sed -n 's|^\t[^/]*\(/[^ ]*\) (.*|\1|p'
}

# copy_hot_files DIRECTORY: each open, failed lookup and symbolic link costs milliseconds over 9p, so
# the guest has these files in RAM, as a layer above the host's root.
copy_hot_files() {
	local path
	mkdir -p "$1/host"
	{
		find / -maxdepth 1 -type l
		list_hot_files | sort -u | while read -r path; do
			[[ -e $path ]] || continue
			cd -P "${path%/*}" && path=$PWD/${path##*/}
			echo "$path"
			[[ ! -L $path ]] || realpath "$path"
		done
	} | sort -u | cut -c2- | tar -C / -c --files-from=- | tar -C "$1" -x
}

write_boot_image() (
	local tree=$MACHINE/boot name module order=10
	# bats traces each command in this trap, which makes a loop many times slower.
	trap - DEBUG
	mkdir -p "$tree"/{kernel/firmware/acpi,modules,root,host}
	write_cpu_table >"$tree/kernel/firmware/acpi/apic.aml"
	cp "$(command -v busybox)" "$tree"
	copy_hot_files "$tree/hot"
	for name in virtio virtio_ring virtio_pci_{modern,legacy}_dev virtio_pci netfs fscache 9pnet \
		9pnet_virtio 9p overlay; do
		module=$(find "$FAIRWAY_KERNEL" -name "$name.ko*")
		order=$((order + 1))
		[[ -z $module ]] || xzcat --force "$module" >"$tree/modules/$order.ko"
	done
	install -m 755 /dev/stdin "$tree/init" <<-END
		#!/busybox sh
		for pass in 1 2; do
			for module in /modules/*; do /busybox insmod \$module 2>/insmod.log && /busybox rm \$module; done
		done
		/busybox mount -t 9p -o ro,trans=virtio,cache=loose,msize=512000 root /host
		/busybox mount -t overlay -o ro,lowerdir=/hot:/host overlay /root
		/busybox mount --bind /host /root/host
		/busybox mount -t 9p -o trans=virtio,msize=512000 share /root/mnt
		cd /root
		/busybox mount --move . /
		exec /busybox chroot . /bin/bash $NODE_SUPPORT/init
	END
	(cd "$tree" && find . -mindepth 1 -printf '%P\n' | busybox cpio -o -H newc 2>/dev/null)
)

# boot_node [QEMU-OPTION...]: the NUMA node that MEMORYLESS_NODE names, if any, gets no memory.
boot_node() {
	local qemu_options=() node memory total_gib=0 kernels=("$FAIRWAY_KERNEL"/boot/vmlinuz-*)
	mkdir -p "$MACHINE/share"
	mkfifo "$MACHINE"/{control.{in,out},never-written}
	write_boot_image >"$MACHINE/initrd"
	declare -p PATH "${!FAIRWAY@}" >"$MACHINE/share/variables"
	for node in 0 1 2 3; do
		memory=
		if [[ $node != "${MEMORYLESS_NODE-}" ]]; then
			qemu_options+=(-object "memory-backend-ram,id=memory$node,size=1G")
			memory=memdev=memory$node,
			total_gib=$((total_gib + 1))
		fi
		qemu_options+=(-numa "node,${memory}cpus=$((4 * node))-$((4 * node + 3))"
			-device "pxb-pcie,id=bridge$node,bus=pcie.0,bus_nr=$((32 + 16 * node)),numa_node=$node"
			-device "pcie-root-port,id=port$node,bus=bridge$node,chassis=$((node + 1))"
			-device "pci-serial,bus=port$node")
	done
	# With a thread for each CPU, the emulator crashes the guest in one boot of five.
	launch_daemon "$MACHINE" qemu qemu-system-x86_64 -accel tcg,thread=single -machine q35 -cpu Nehalem,+rdrand \
		-smp 16,sockets=2,cores=4,threads=2 -m ${total_gib}G "${qemu_options[@]}" "$@" \
		-nodefaults -nic none -display none -no-reboot \
		-kernel "${kernels[0]}" -initrd "$MACHINE/initrd" \
		-append "${KERNEL_PARAMETERS[*]}" \
		-serial "file:$MACHINE/console" -serial "pipe:$MACHINE/control" \
		-fsdev local,id=root,path=/,readonly=on,security_model=none,multidevs=remap \
		-device virtio-9p-pci,fsdev=root,mount_tag=root,bus=pcie.0 \
		-fsdev "local,id=share,path=$MACHINE/share,security_model=none" \
		-device virtio-9p-pci,fsdev=share,mount_tag=share,bus=pcie.0
	read_node_status
}

# Waits for the guest's exit status. A read that times out can lose the byte, so this polls without
# reading until it is available.
read_node_status() (
	local status
	trap - DEBUG
	until read -r -t 0; do
		if has_ended "$(<"$MACHINE/qemu.id")"; then
			tail -n 100 "$MACHINE/console" "$MACHINE/qemu.log" >&2
			return 125
		fi
		read -r -t 0.05 <>"$MACHINE/never-written" || true
	done
	read -r -N 1 status
	return "$status"
) <>"$MACHINE/control.out"

# run_on_node COMMAND...: runs a command or a function of guest.bash there, as root. Its stderr joins
# its stdout.
run_on_node() {
	local status=0
	printf '%q ' "$@" >"$MACHINE/share/command"
	echo 1<>"$MACHINE/control.in"
	read_node_status || status=$?
	cat "$MACHINE/share/output"
	return $status
}

# create_input_file MIB: a file that the node reads through its page cache, as /tmp/files/MIB.
# Afterwards none of these files is cached.
create_input_file() {
	mkdir -p "$MACHINE/files"
	truncate -s "$1M" "$MACHINE/files/$1"
	run_on_node mount_input_files
}

halt_node() {
	kill "$(<"$MACHINE/qemu.id")"
}
