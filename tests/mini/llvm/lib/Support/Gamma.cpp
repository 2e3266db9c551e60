int gamma_ray()
{
    return 3;
}

#ifdef MISCOMPILED
int only_a_faulty_compiler_sees_this = 1;
#endif
