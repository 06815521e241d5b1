#!/usr/bin/env bats
# What configure refuses, and what an installation holds.

load ../support/assert

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	mkdir project
	tar -C "$BATS_TEST_DIRNAME/../../.." -c --exclude='*.l[ao]' --exclude='*.[ao]' --exclude=.libs --exclude=.deps \
		configure configure.ac aclocal.m4 config.h.in Makefile.am Makefile.in build-aux common contrib doc plugins tests |
		tar -C project -x
	cd project || return
}

run_configure() {
	./configure --quiet --with-slurm="$FAIRWAY_SLURM" --with-slurm-source="$FAIRWAY_SLURM_SOURCE" "$@"
}

# assert_configure_fails MESSAGE OPTION...
assert_configure_fails() {
	local configure_output
	! configure_output=$(run_configure "${@:2}" 2>&1) || fail "configure accepted: ${*:2}"
	[[ $configure_output == *"$1"* ]] || fail "configure printed: $configure_output"
}

@test "configure asks for Slurm's source, and refuses another release's" {
	assert_configure_fails "pass --with-slurm-source=DIR" --without-slurm-source
	assert_configure_fails "/tmp is not Slurm's source" --with-slurm-source=/tmp
	mkdir -p other/src/slurmctld
	touch other/src/slurmctld/slurmctld.h
	sed 's/Micro:.*/Micro: 99/' "$FAIRWAY_SLURM_SOURCE/META" >other/META
	assert_configure_fails ".99, but the installed Slurm is $("$FAIRWAY_SLURM"/sbin/slurmctld -V | cut -d' ' -f2)" \
		--with-slurm-source=other
}

@test "configure refuses a Slurm that is newer than the last one ported, and names those that work" {
	mkdir -p other/src/slurmctld
	touch other/src/slurmctld/slurmctld.h
	sed 's/Major:.*/Major: 99/; s/Minor:.*/Minor: 05/' "$FAIRWAY_SLURM_SOURCE/META" >other/META
	assert_configure_fails "Slurm 99.05 is newer than this Fairway, which works with 22.05 23.11" --with-slurm-source=other
}

# bats test_tags=long
@test "an entry point whose type differs from Slurm's function table does not compile" {
	cp -as "$FAIRWAY_SLURM_SOURCE" other
	find other/src -name '*.c' \( -name job_submit.c -o -name '*priority.c' -o -name task.c -o -name task_plugin.c \) \
		-exec sed -i -E 's/(\(\*(submit|job_end|add_pid)\)\s*\()/\1void *added, /' {} +
	run_configure --with-slurm-source=other
	run ! make -s -k plugins/compat/{job_submit_memory_fairway_la-submit,priority_multifactor_fairway_la-priority,task_cgroup_fairway_la-task}_entry.lo
	assert_equal "$(grep -c '_table.h:.*error: initialization of .*incompatible pointer type' <<<"$output")" 3
}

# bats test_tags=long
@test "configure warns of a release that was not tested, and only of such" {
	mkdir -p other/src/slurmctld
	touch other/src/slurmctld/slurmctld.h
	sed 's/Major:.*/Major: 23/; s/Minor:.*/Minor: 02/' "$FAIRWAY_SLURM_SOURCE/META" >other/META
	assert_configure_fails "WARNING: Fairway has not been tested with Slurm 23.02" --with-slurm-source=other
	assert_equal "$(run_configure 2>&1)" ""
}

@test "configure refuses a daemon of another release than its headers" {
	mkdir -p prefix/sbin
	ln -s "$FAIRWAY_SLURM/include" prefix/include
	printf '#!/bin/sh\necho slurm 19.05.1\n' >prefix/sbin/slurmctld
	chmod +x prefix/sbin/slurmctld
	assert_configure_fails "the installed Slurm is 19.05.1" --with-slurm="$PWD/prefix"
}

# hide_library MODULE: writes a ./pkg-config that does not find MODULE.
hide_library() {
	# shellcheck disable=SC2016 # for the script to expand
	printf '#!/bin/sh\ncase "$*" in *%s*) exit 1;; esac\nexec pkg-config "$@"\n' "$1" >pkg-config
	chmod +x pkg-config
}

# bats test_tags=long
@test "configure does not require Check" {
	hide_library check
	run_configure PKG_CONFIG="$PWD/pkg-config"
	grep -x 'CHECK_LIBS = ' Makefile
}

# bats test_tags=long
@test "configure names the package of whatever is missing" {
	local -A packages=([hwloc]=libhwloc-dev [numa]=libnuma-dev [jansson]=libjansson-dev [libcgroup]=libcgroup-dev [libelf]=libelf-dev)
	for library in "${!packages[@]}"; do
		hide_library "$library"
		assert_configure_fails "$library is missing. Install its development files (Debian: ${packages[$library]})" \
			PKG_CONFIG="$PWD/pkg-config"
	done

	mkdir -p without-headers/slurm
	echo '#error missing' >without-headers/slurm/slurm_version.h
	assert_configure_fails "Slurm's headers are missing" CPPFLAGS=-Iwithout-headers
}

# bats test_tags=long
@test "a hardened build installs under DESTDIR, exports only entry points and binds lazily for sshare" {
	run_configure CFLAGS='-O1 -fno-plt' LDFLAGS=-Wl,-z,now
	make -s install DESTDIR="$PWD/stage"
	plugin=stage/usr/local/lib/fairway/priority_multifactor_fairway.so
	assert_equal "$(find stage -name '*.[158]' | wc -l)" 8
	assert_equal "$(find stage -type f ! -name '*.[158]' -printf '%f\n' | sort | xargs)" \
		"fairway fairway job_submit_memory_fairway.so job_submit_reservation_fairway.so priority_multifactor_fairway.so spank_fairway.so task_affinity_fairway.so task_cgroup_fairway.so"
	for filter in stage/usr/local/lib/fairway/job_submit_*; do
		assert_equal "$(nm -D --defined-only "$filter" | cut -d' ' -f3 | xargs)" \
			"fairway_export_state fini init job_modify job_submit plugin_name plugin_type plugin_version"
	done
	assert_equal "$(nm -D --defined-only stage/usr/local/lib/fairway/spank_* | grep -cvE ' (plugin_|(slurm_)?spank_)')" 0
	assert_equal "$(nm -D --defined-only stage/usr/local/lib/fairway/task_* | grep -cvE '^$|:$| (plugin_.*|init|fini|task_p_.*)$')" 0
	stage/usr/local/bin/fairway --version
	assert_equal "$(nm -D --defined-only $plugin | grep -cvE ' (plugin_.*|init|fini|priority_p_.*)$')" 0
	assert_equal "$(readelf --dynamic $plugin | grep -cE 'NOW|libslurm')" 0
	assert_equal "$(readelf --relocs --wide $plugin | grep -c 'GLOB_DAT.* lock_slurmctld')" 0

	make -s uninstall DESTDIR="$PWD/stage"
	assert_equal "$(find stage -type f)" ""
}
