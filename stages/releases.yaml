# The major versions that the other data files describe. A newer one is planned as the newest.
oldest: 18
newest: 21

upstream: https://github.com/llvm/llvm-project/releases/download/llvmorg-${llvm}/llvm-project-${llvm}.src.tar.xz

# SHA-256 of each release's archives. Debian repacks the source, so its sum differs.
releases:
  18.1.8:
    debian: 260836e9aefe43fa0f3065c5cc5d502a52e1c4cf03396c1982ddc886f912cbc7
    debian_suite: trixie
  19.1.7:
    upstream: 82401fea7b79d0078043f7598b835284d6650a75b93e64b6f761ea7b63097501
    debian: ae498f3bc58ae2d9f64ef5f0c035c4240152bf015a5b7738b15c22e93bdc97ce
    debian_suite: bookworm
  21.1.8:
    debian: d983d6b6ffce1d413a1910a9fd00f794bb99a5ae4c4e7d23d18a99254640f4eb
    debian_suite: trixie-backports
