ACLOCAL_AMFLAGS = -I build-aux

WARNINGS = -Wall -Wextra -Wconversion -Wshadow -Wformat=2 -Wstrict-prototypes \
	-Wmissing-prototypes -Wundef -Wvla

AM_CPPFLAGS = -I$(top_srcdir) -D_GNU_SOURCE $(HWLOC_CFLAGS)
AM_CFLAGS = $(WARNINGS) $(WERROR)
ARFLAGS = cr

# Archives, so that each plugin takes only what it calls. -Wl hides them from libtool, which warns.
noinst_LIBRARIES = libadapter.a libpolicy.a
ARCHIVES = $(noinst_LIBRARIES)
LINK_ARCHIVES = -Wl,libadapter.a,libpolicy.a,-lm

# Each directory's module.am lists its sources.
include common/module.am
include plugins/module.am
include contrib/module.am
include tests/module.am

dist_man_MANS = doc/man/fairway.1 doc/man/fairway.conf.5 \
	doc/man/job_submit_memory_fairway.8 doc/man/job_submit_reservation_fairway.8 \
	doc/man/priority_multifactor_fairway.8 doc/man/spank_fairway.8 \
	doc/man/task_affinity_fairway.8 doc/man/task_cgroup_fairway.8

AM_DISTCHECK_CONFIGURE_FLAGS = --with-slurm=$(SLURM_PREFIX) --with-slurm-source=$(SLURM_SOURCE)

EXTRA_DIST = .ci .clang-format .clang-tidy .gitignore .shellcheckrc contrib/check \
	contrib/check-includes contrib/debian contrib/demo contrib/fairway.conf.example \
	contrib/fairway.spec contrib/lib contrib/lint contrib/package doc \
	plugins/compat/entry-table.awk tests

# configure generates these.
DISTCLEANFILES = job_submit_table.h priority_table.h task_table.h

# Whole directories are listed above, and a build in this tree has left its products in them.
dist-hook:
	find $(distdir)/tests \( -name .deps -o -name .libs -o -name .dirstamp -o -name '*.l[ao]' \
		-o -name '*.o' \) -prune -exec rm -rf {} +
	cd $(distdir) && rm -f $(check_PROGRAMS) $(CLEANFILES)

# clang-tidy gets the flags that the adapters are compiled with.
lint:
	cd $(srcdir) && bash contrib/lint $(C_STANDARD) -D_GNU_SOURCE -I. -I$(abs_builddir) $(SLURM_CPPFLAGS)

.PHONY: lint
