
7
x0Placeholder*
dtype0*
shape:
7
x1Placeholder*
dtype0*
shape:
/
ComplexComplexx0x1*

Tout0*
T0
0
x2Placeholder*
dtype0*
shape:´
9

rfft/ConstConst*
dtype0*
valueB:´
>
rfft/fft_lengthConst*
dtype0*
valueB:´
>
rfftRFFTx2rfft/fft_length*
Tcomplex0*
Treal0
)
IFFT2DIFFT2DComplex*
Tcomplex0"Ñ