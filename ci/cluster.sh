#!/bin/sh
# Starts a Slurm cluster of two nodes, and runs the tests of Slurm, distcc and ccache that CI leaves
# out. All of it lives in namespaces of its own, with no network but loopback, and ends with them.
#   usage: ci/cluster.sh [TEST...]       TEST as in cluster_slurm or cluster_distcc.Workers
#          ci/cluster.sh --stages WORK   workers in a real build's stages 1 and 2; WORK is not changed
set -eu
if [ "${1:-}" = --stages ]; then
    LLBOOT_TEST_WORK=$(cd "${2:?name a work directory}" && pwd -P)
    export LLBOOT_TEST_WORK
    set -- cluster_stages
fi
cd "$(dirname "$0")/.."
PATH=$PATH:/usr/sbin

case ${1:-} in
--network)
    shift
    ip link set lo up
    ip address add 127.0.0.2/8 dev lo # with only 127.0.0.1, Slurm's resolver sees no IPv4
    mount -t tmpfs tmpfs /dev/shm
    if [ -n "${LLBOOT_TEST_WORK:-}" ]; then
        mkdir /dev/shm/changes /dev/shm/overlay
        (cd "$LLBOOT_TEST_WORK" && mount -t overlay overlay \
            -o userxattr,lowerdir=.,upperdir=/dev/shm/changes,workdir=/dev/shm/overlay .)
    fi
    # distccd refuses to be root.
    exec unshare --map-user=daemon --map-group=daemon ci/cluster.sh --inside "$@"
    ;;
--inside) shift ;;
*)
    tools/packages.sh llboot toolchain runtimes check cluster
    make -s -j"$(nproc)"
    build/llboot fetch --llvm 22.1.8 --work "${XDG_CACHE_HOME:-$HOME/.cache}/llboot/work/llboot-tests"
    exec unshare --map-root-user --net --mount --pid --fork --kill-child --mount-proc \
        ci/cluster.sh --network "$@"
    ;;
esac

state=$(mktemp -d)
trap 'rm -rf "$state"' EXIT
export SLURM_CONF="$state/slurm.conf"
cat >"$SLURM_CONF" <<END
ClusterName=llboot
SlurmctldHost=$(hostname -s)(127.0.0.1)
SlurmUser=daemon
SlurmdUser=daemon
AuthInfo=socket=$state/munge.socket,cred_expire=5
StateSaveLocation=$state
SlurmdSpoolDir=$state/%n
SlurmctldPidFile=$state/slurmctld.pid
SlurmdPidFile=$state/%n.pid
SlurmctldLogFile=$state/slurmctld.log
SlurmdLogFile=$state/%n.log
MailProg=/bin/true
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SchedulerParameters=sched_interval=1,batch_sched_delay=0
SlurmdParameters=config_overrides
GresTypes=gpu
NodeName=one NodeAddr=127.0.0.1 Port=6821 CPUs=2 RealMemory=8192
NodeName=two NodeAddr=127.0.0.1 Port=6822 CPUs=2 RealMemory=8192 Gres=gpu:1
PartitionName=cpu Nodes=one,two Default=YES
PartitionName=gpu Nodes=two
END
echo "NodeName=two Name=gpu File=/dev/zero # Slurm hands it out; nothing computes on it" >"$state/gres.conf"

mungekey --keyfile="$state/munge.key"
munged --force --key-file="$state/munge.key" --socket="$state/munge.socket" \
    --pid-file="$state/munge.pid" --log-file="$state/munge.log" --seed-file="$state/munge.seed"
slurmctld
for node in one two; do
    mkdir "$state/$node"
    slurmd -N "$node"
done
timeout 60 srun --nodes=2 --mem=100 true || { tail "$state"/*.log && exit 1; }

[ $# -gt 0 ] || set -- cluster_slurm cluster_distcc cluster_ccache
tests/run build "$@"
