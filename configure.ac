AC_PREREQ([2.69])
AC_INIT([Fairway], [0.1.0])
AC_CONFIG_SRCDIR([common/priority/job/factors.c])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([build-aux])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([foreign serial-tests subdir-objects -Wall])
AM_SILENT_RULES([yes])

AC_USE_SYSTEM_EXTENSIONS
AC_PROG_CC
AC_COMPILE_IFELSE([AC_LANG_SOURCE([[#if __GNUC__ < 16
#error
#endif]])], [], [AC_MSG_ERROR([$CC is not GCC 16 or later. Install it, and pass CC=PATH if need be.])])
AC_SUBST([C_STANDARD], [-std=gnu23])
CC="$CC $C_STANDARD"
AM_PROG_AR
LT_INIT([disable-static])
PKG_PROG_PKG_CONFIG

dnl ---- Slurm: the source gives the internal headers, the installation gives the release.

AC_ARG_WITH([slurm-source],
  [AS_HELP_STRING([--with-slurm-source=DIR],
    [the unpacked source of the installed Slurm, configured or not (required)])])
AC_ARG_WITH([slurm],
  [AS_HELP_STRING([--with-slurm=PREFIX], [where Slurm is installed @<:@/usr@:>@])],
  [], [with_slurm=/usr])

AS_CASE([$with_slurm_source], [""|yes|no],
  [AC_MSG_ERROR([Slurm's source is needed for its internal headers.
Unpack it (Debian: apt-get source slurm-wlm) and pass --with-slurm-source=DIR.])])
AS_IF([test ! -f "$with_slurm_source/META" ||
       test ! -f "$with_slurm_source/src/slurmctld/slurmctld.h"],
  [AC_MSG_ERROR([$with_slurm_source is not Slurm's source: it lacks META or src/slurmctld/slurmctld.h.])])
slurm_source=`cd "$with_slurm_source" && pwd`

AC_MSG_CHECKING([the release of Slurm's source])
source_release=`$AWK -f "$srcdir/contrib/lib/slurm-release.awk" "$slurm_source/META"`
AC_MSG_RESULT([$source_release])

dnl Slurm changes what plugins must do in ways that no compiler sees, so a newer release is an error.
tested_releases="22.05 23.11 24.05 24.11 25.05 25.11 26.05 26.11"
source_series=${source_release%.*}
AS_VERSION_COMPARE([$source_series], [${tested_releases##* }], [], [],
  [AC_MSG_ERROR([Slurm $source_series is newer than this Fairway, which works with $tested_releases.
Use a Fairway release that names Slurm $source_series in doc/releases.md.])])
AS_CASE([" $tested_releases "], [*" $source_series "*], [],
  [AC_MSG_WARN([Fairway has not been tested with Slurm $source_series, only with $tested_releases.
Run make check-cluster before you rely on it.])])

AS_IF([test "$with_slurm" != /usr], [installed_cppflags="-isystem $with_slurm/include"])
saved_cppflags=$CPPFLAGS
CPPFLAGS="$CPPFLAGS $installed_cppflags"
AC_COMPUTE_INT([number], [SLURM_VERSION_NUMBER], [#include <slurm/slurm_version.h>],
  [AC_MSG_ERROR([Slurm's headers are missing from $with_slurm/include.
Install them (Debian: libslurm-dev) or pass --with-slurm=PREFIX.])])
CPPFLAGS=$saved_cppflags

dnl FW_REQUIRE_SOURCE_RELEASE(WHAT, RELEASE)
AC_DEFUN([FW_REQUIRE_SOURCE_RELEASE],
  [AC_MSG_CHECKING([the release of $1])
   AC_MSG_RESULT([$2])
   AS_IF([test "$2" != "$source_release"],
     [AC_MSG_ERROR([the source in $slurm_source is Slurm $source_release, but the installed Slurm is $2 ($1).
Slurm loads only plugins built for its exact release: pass the source of $2.])])])

headers_release=`printf '%d.%02d.%d' $((number >> 16)) $((number >> 8 & 255)) $((number & 255))`
FW_REQUIRE_SOURCE_RELEASE([the headers in $with_slurm/include], [$headers_release])

dnl A build host needs no daemon, but one that is there must agree with the headers.
AS_IF([test -x "$with_slurm/sbin/slurmctld"],
  [daemon_release=`"$with_slurm/sbin/slurmctld" -V | sed 's/^[[^ ]]* \([[0-9.]]*\).*/\1/'`
   FW_REQUIRE_SOURCE_RELEASE([$with_slurm/sbin/slurmctld], [$daemon_release])])

dnl FW_GENERATE_TABLE(INTERFACE, SOURCE-FILE-IN-22.05): Slurm's loader compares only names, so the
dnl build compares the types of the entry points with Slurm's function table.
AC_DEFUN([FW_GENERATE_TABLE],
  [interface_source=$slurm_source/src/interfaces/$1.c
   AS_IF([test ! -d "$slurm_source/src/interfaces"], [interface_source=$slurm_source/src/$2])
   AS_IF([$AWK -f "$srcdir/plugins/compat/entry-table.awk" "$interface_source" >$1_table.h], [],
     [AC_MSG_ERROR([$interface_source has no table of $1 plugin functions.])])])

FW_GENERATE_TABLE([job_submit], [slurmctld/job_submit.c])
FW_GENERATE_TABLE([priority], [common/slurm_priority.c])
FW_GENERATE_TABLE([task], [slurmd/common/task_plugin.c])

AC_MSG_CHECKING([for Slurm's own library])
slurm_library=`ls "$with_slurm"/lib*/slurm*/libslurmfull.so "$with_slurm"/lib/*/slurm*/libslurmfull.so \
  2>/dev/null | sed 1q`
AC_MSG_RESULT([${slurm_library:-no}])
AS_IF([test -z "$slurm_library"],
  [AC_MSG_ERROR([libslurmfull.so is missing from $with_slurm.
Install Slurm's plugins (Debian: slurm-wlm-basic-plugins) or pass --with-slurm=PREFIX.])])

AC_SUBST([SLURM_LIBDIR], [`dirname "$slurm_library"`])
AC_ARG_WITH([plugin-dir],
  [AS_HELP_STRING([--with-plugin-dir=DIR],
    [where the plugins go; "slurm" is Slurm's own directory @<:@LIBDIR/fairway@:>@])])
AS_CASE([$with_plugin_dir],
  [slurm], [plugindir=$SLURM_LIBDIR],
  [/*], [plugindir=$with_plugin_dir],
  [""], [plugindir='${libdir}/fairway'],
  [AC_MSG_ERROR([--with-plugin-dir takes an absolute path, or "slurm".])])
AC_SUBST([plugindir])
AC_SUBST([SLURM_PREFIX], [$with_slurm])
AC_SUBST([SLURM_SOURCE], [$slurm_source])
AC_SUBST([SLURM_CPPFLAGS], ["-isystem $slurm_source $installed_cppflags"])
AC_DEFINE([NDEBUG], [1], [Slurm's assertions call functions that its production builds lack.])
AC_DEFINE([SLURM_PLUGIN_DEBUG], [1], [Slurm puts the plugin's name before its log lines.])

dnl ---- Libraries

dnl FW_REQUIRE_LIBRARY(VARIABLE, MODULE, DEBIAN-PACKAGE)
AC_DEFUN([FW_REQUIRE_LIBRARY],
  [PKG_CHECK_MODULES([$1], [$2], [],
    [AC_MSG_ERROR([$2 is missing. Install its development files (Debian: $3).])])])

FW_REQUIRE_LIBRARY([HWLOC], [hwloc], [libhwloc-dev])
PKG_CHECK_EXISTS([hwloc >= 2.2], [], [AC_MSG_ERROR([hwloc must be 2.2 or later, to support cgroup v2.])])
FW_REQUIRE_LIBRARY([NUMA], [numa], [libnuma-dev])
FW_REQUIRE_LIBRARY([CGROUP], [libcgroup], [libcgroup-dev])
PKG_CHECK_EXISTS([libcgroup >= 2.0], [], [AC_MSG_ERROR([libcgroup must be 2.0 or later, to support cgroup v2.])])
FW_REQUIRE_LIBRARY([JANSSON], [jansson], [libjansson-dev])
FW_REQUIRE_LIBRARY([LIBELF], [libelf], [libelf-dev])
PKG_CHECK_MODULES([CHECK], [check], [], [AC_MSG_NOTICE([Check is missing, so "make check" will not build.])])

dnl ---- Flags

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat compiler warnings as errors])])
AS_IF([test "$enable_werror" = yes], [AC_SUBST([WERROR], [-Werror])])

dnl sshare loads the priority plugin too, and has none of slurmctld's functions, so they must bind
dnl at their first call. These come last to win over a distribution's hardening flags.
CFLAGS="$CFLAGS -fplt"
LDFLAGS="$LDFLAGS -Wl,-z,lazy"

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
