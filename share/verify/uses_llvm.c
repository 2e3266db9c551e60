/* A program on LLVM's libraries, as Mesa or a language's compiler is. */
#include <llvm-c/Core.h>
#include <stdio.h>

int main(void)
{
    LLVMContextRef context = LLVMContextCreate();
    char *type = LLVMPrintTypeToString(LLVMIntTypeInContext(context, 42));
    printf("LLVM made the type %s\n", type);
    LLVMDisposeMessage(type);
    LLVMContextDispose(context);
    return 0;
}
