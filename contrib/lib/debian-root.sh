# shellcheck shell=bash
#
# A Debian root with one release of Slurm, its source and the build and test tools, for contrib/check and
# contrib/demo. Slurm, munge and MariaDB are installed only there, so the machine's own are never
# touched. The roots are kept in $FAIRWAY_CACHE and can be deleted at any time.

CHECKOUT=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
FAIRWAY_CACHE=${FAIRWAY_CACHE:-/var/cache/fairway}

# shellcheck source=contrib/lib/output.sh
source "$CHECKOUT/contrib/lib/output.sh"

ROOT_PACKAGES=(
	autoconf automake build-essential debhelper dpkg-dev libtool pkgconf
	check libcgroup-dev libelf-dev libhwloc-dev libhwloc-plugins libjansson-dev libnuma-dev libslurm-dev
	mariadb-server munge slurm-client slurmctld slurmd slurmdbd
	bats iproute2 jq mount procps tzdata
	busybox-static qemu-system-x86 xz-utils
)
# Only this suite lints, fuzzes and runs the long node tests.
NEWEST_SUITE=trixie
LINT_PACKAGES=(clang-22 clang-format-22 clang-tidy-22 libclang-rt-22-dev shellcheck)
NODE_TEST_PACKAGES=(openmpi-bin)
ROOT_SLURM_SOURCE=/usr/src/slurm
ROOT_KERNEL=/usr/src/kernel

# become_root SCRIPT-ARGUMENT...: runs the calling script again under sudo if need be.
become_root() {
	((EUID == 0)) || exec sudo FAIRWAY_CACHE="$FAIRWAY_CACHE" bash "$0" "$@"
}

# The Debian mirror that this machine's apt already uses.
get_debian_mirror() {
	# shellcheck disable=SC2016 # apt expands it
	apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p | grep . || {
		echo "apt has no Debian mirror: this script needs a Debian machine." >&2
		return 1
	}
}

# Debian's kernel for the virtual node, unpacked: installing it would build a boot image as well.
unpack_kernel() {
	local package
	package=$(chroot "$1" apt-cache depends linux-image-amd64 | awk '/Depends/ { print $2; exit }')
	chroot "$1" env -C /tmp apt-get -qq -o APT::Sandbox::User=root download "$package"
	dpkg-deb --extract "$1/tmp/$package"_*.deb "$1$ROOT_KERNEL"
	rm "$1/tmp/$package"_*.deb
}

# list_packages SUITE
list_packages() {
	if [[ $1 == "$NEWEST_SUITE" ]]; then
		echo "${ROOT_PACKAGES[*]} ${LINT_PACKAGES[*]} ${NODE_TEST_PACKAGES[*]}"
	else
		echo "${ROOT_PACKAGES[*]}"
	fi
}

create_root() {
	local suite=$1 root=$2 mirror
	print_heading "Installing Debian $suite with its Slurm in $root"
	# Roots are created concurrently, and apt refuses to run twice at once.
	{
		flock 8
		apt-get update -qq
		DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends \
			debian-archive-keyring mmdebstrap >/dev/null
		mirror=$(get_debian_mirror)
	} 8>"$FAIRWAY_CACHE/apt.lock"
	rm -rf --one-file-system "$root" "$root.partial"
	# shellcheck disable=SC2016 # mmdebstrap sets $1
	unshare --mount --pid --fork mmdebstrap --quiet --variant=apt --skip=cleanup/apt/lists \
		--include="$(list_packages "$suite")" \
		--customize-hook='chroot "$1" sh -c "cd /usr/src &&
			apt-get -qq -o APT::Sandbox::User=root source slurm-wlm >/dev/null &&
			mv slurm-wlm-*/ slurm"' \
		"$suite" "$root.partial" "deb $mirror $suite main" "deb-src $mirror $suite main"
	unpack_kernel "$root.partial"
	list_packages "$suite" >"$root.partial/fairway-packages"
	mv "$root.partial" "$root"
}

# prepare_root SUITE: creates the root unless a finished one with the same packages is there.
prepare_root() {
	local root=$FAIRWAY_CACHE/$1
	mkdir -p "$FAIRWAY_CACHE"
	(
		flock 9
		grep -qsFx "$(list_packages "$1")" "$root/fairway-packages" || create_root "$1" "$root"
	) 9>"$root.lock"
}

# mount_compiler ROOT: makes this machine's GCC the root's gcc, since Debian's own is too old. It
# builds against the root's headers and libraries. Needs a private mount namespace.
mount_compiler() {
	local prefix
	prefix=$(realpath "$(gcc -print-search-dirs | sed -n 's/^install: //p')/../../../..")
	mount --mkdir --bind -o ro "$prefix" "$1/opt/compiler"
	mount -t tmpfs -o mode=755 tmpfs "$1/usr/local/bin"
	printf '#!/bin/sh\nexec /opt/compiler/bin/%s-gcc --sysroot=/ "$@"\n' "$(gcc -dumpmachine)" \
		>"$1/usr/local/bin/gcc"
	chmod +x "$1/usr/local/bin/gcc"
}

# copy_checkout FROM TO: without what git ignores.
copy_checkout() {
	tar -C "$1" -c --exclude=.git --exclude-from=<(sed 's|^/|./|; s|/$||' "$1/.gitignore") . |
		tar -C "$2" -x --no-same-owner --no-overwrite-dir
}

# in_root SUITE COMMAND...: runs a command in /fairway, a copy of the checkout that lasts as long as
# the command does. Whatever the command starts or mounts ends with it.
in_root() {
	local root=$FAIRWAY_CACHE/$1
	shift
	unshare --mount --pid --fork --kill-child \
		bash "$CHECKOUT/contrib/lib/enter-root" "$root" "$CHECKOUT" "$@"
}

# configure_checkout CONFIGURE-OPTION...: configures the copy of the checkout, inside a root.
configure_checkout() {
	run_quietly autoreconf -fi
	./configure --quiet --with-slurm-source=$ROOT_SLURM_SOURCE "$@"
}

# build_checkout CONFIGURE-OPTION...
build_checkout() {
	print_heading "Building for $(slurmctld -V)"
	configure_checkout "$@"
	make -s -j"$(nproc)" >/dev/null
}
