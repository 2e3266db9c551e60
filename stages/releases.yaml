# The major versions that the other data files describe. A newer one is planned as the newest.
oldest: 18
oldest_minimal: 14
newest: 23

upstream: https://github.com/llvm/llvm-project/releases/download/llvmorg-${llvm}/llvm-project-${llvm}.src.tar.xz

# SHA-256 of each release's archives, from the oldest to the newest. Debian repacks the source, so its sum
# differs. `bootstrapped` says that llboot has been seen to build it in three stages.
releases:
  14.0.6:
    upstream: 8b3cfd7bc695bd6cea0f37f53f0981f34f87496e79e2529874fd03a2f9dd3a8a
    debian: d9bce5f42381d781e273c724db1ab0acd66259bf2782b79891664dbf1953d22c
    debian_suite: bookworm
  15.0.6:
    debian: 076ac9fe372b3141b4fcbee80abfae34f9574fdb959cd8d14a7fd3f39ff89399
    debian_suite: bookworm
  16.0.6:
    debian: 5ab98480d3bc9f1896de1a1afafb46c318a9baa02bf21a4f6830c644d06c1cc0
    debian_suite: bookworm
  17.0.6:
    debian: 04c12edc1995d9bb15da30d69f0207dda43b7833eaa989176c099e465cd38aee
    debian_suite: trixie
  18.1.8:
    upstream: 0b58557a6d32ceee97c8d533a59b9212d87e0fc4d2833924eb6c611247db2f2a
    debian: 260836e9aefe43fa0f3065c5cc5d502a52e1c4cf03396c1982ddc886f912cbc7
    debian_suite: trixie
  19.1.7:
    upstream: 82401fea7b79d0078043f7598b835284d6650a75b93e64b6f761ea7b63097501
    debian: ae498f3bc58ae2d9f64ef5f0c035c4240152bf015a5b7738b15c22e93bdc97ce
    bootstrapped: true
    debian_suite: bookworm
  20.1.8:
    upstream: 6898f963c8e938981e6c4a302e83ec5beb4630147c7311183cf61069af16333d
  21.1.8:
    upstream: 4633a23617fa31a3ea51242586ea7fb1da7140e426bd62fc164261fe036aa142
    debian: d983d6b6ffce1d413a1910a9fd00f794bb99a5ae4c4e7d23d18a99254640f4eb
    debian_suite: trixie-backports
    bootstrapped: true
  22.1.8:
    upstream: 922f1817a0df7b1489272d18134ee0087a8b068828f87ac63b9861b1a9965888
    debian: b49b9277aef97616320b2da259e1f8174c65b0ce2fbe2e8629644a97693402fe
    bootstrapped: true
    debian_suite: trixie
  23.1.0:
    upstream: ab1f0e3ec52448c33e8782eaf0422504b87c7b016b22514653ee0d8fcee479ff
  23.1.1:
    upstream: ebe9be46fe8756d58c5b198ffad0fa2a766257add81a4dc52179bfacc7888ee6
    bootstrapped: true
    debian: 0a5838b993f406534db7e6dc7df66e295354a1e9a23bb21e5739cf5df5bc7689
    debian_suite: sid
  23.1.2:
    upstream: c98bbef08a2b4c2613cd50e9aa9ae7b69b1fe6c16b2c40373bc0ab6116fdf78a
  23.1.3:
    upstream: c44186a7762ed28954be72e5ff6df9808e0779d4f1bf014ecc4e7e211d31ee34
  23.1.4:
    upstream: 819ecf7351f1a66f76b2d701d8942faaf5faeb324cb90c9d5b090de142434bb2
  23.1.5:
    upstream: fb50b1eac93ddeb3aa8dab4cfe324dff74f4a9c2bdee6160c9e36188f8d06a6e
  23.1.6:
    upstream: d3b86ab29cfb4445a6652e5c2642ccc75e04e38084dde3701d323320f35a31da
