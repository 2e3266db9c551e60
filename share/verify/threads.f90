program threads
  use omp_lib
  implicit none
  integer :: seen(0:3)
  seen = 0
  !$omp parallel num_threads(4)
  seen(omp_get_thread_num()) = 1
  !$omp end parallel
  print '(i0, a)', sum(seen), ' threads'
end program threads
