# rpmbuild -tb fairway-VERSION.tar.gz --define 'slurm_source DIR'
# DIR is the unpacked source of the installed Slurm.
%{!?slurm_source: %{error:pass --define 'slurm_source DIR', with the unpacked source of Slurm}}
# rpmbuild needs the release before it unpacks contrib/lib/slurm-release.awk.
%global slurm_version %(awk '/Major:|Minor:|Micro:/ { print $2 }' %{slurm_source}/META | paste -sd.)

# sshare loads the priority plugin and lacks slurmctld's functions, so they must bind lazily.
%undefine _hardened_build
%undefine _strict_symbol_defs_build
%global __requires_exclude libslurmfull

Name:           fairway
Version:        0.1.0
Release:        1.slurm%{slurm_version}%{?dist}
Summary:        Priority, reservation, memory and binding plugins for Slurm
License:        GPL-2.0-or-later
Source0:        %{name}-%{version}.tar.gz

BuildRequires:  gcc >= 16 make elfutils-libelf-devel hwloc-devel jansson-devel libcgroup-devel numactl-devel
BuildRequires:  slurm-devel = %{slurm_version}
Requires:       slurm = %{slurm_version}

%description
Plugins for an unpatched Slurm: job priorities, a reservation validator, a
memory filter with soft limits, and CPU, GPU and cgroup binding. The fairway
command explains priorities and checks changes before they are made.

Each plugin does nothing until it is switched on in slurm.conf.

%prep
%setup -q

%build
%configure --with-slurm-source=%{slurm_source} --with-plugin-dir=slurm
%make_build

%install
%make_install
find %{buildroot} -name '*_fairway.so' -printf '/%%P\n' >plugins.list

%files -f plugins.list
%license COPYING
%doc README NEWS doc/*.md contrib/fairway.conf.example
%{_bindir}/fairway
%{_datadir}/bash-completion/completions/fairway
%{_mandir}/man*/*fairway*
