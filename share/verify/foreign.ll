; lli's interpreter knows a few C functions itself. For any other, such as putchar, it needs libffi.
declare i32 @putchar(i32)

define i32 @main() {
  call i32 @putchar(i32 102)
  call i32 @putchar(i32 102)
  call i32 @putchar(i32 105)
  ret i32 0
}
