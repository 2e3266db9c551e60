! Array assignment in a target region. It says where it ran, so a fallback to the host shows.
program target
  use omp_lib
  implicit none
  integer :: numbers(1000)
  logical :: on_host
  !$omp target map(from: numbers, on_host)
  on_host = omp_is_initial_device()
  numbers = 999
  !$omp end target
  if (on_host) then
    print '(a, i0)', 'on the host, sum ', sum(numbers)
  else
    print '(a, i0)', 'on a device, sum ', sum(numbers)
  end if
end program target
