
/
x0Placeholder*
dtype0*
shape:
/
x1Placeholder*
dtype0*
shape:

StringStripStringStripx0
4
StringToNumberStringToNumberx0*
out_type0
/
x2Placeholder*
dtype0*
shape:
6
StringToNumber_1StringToNumberx2*
out_type0	
/
x3Placeholder*
dtype0*
shape:
6
StringToNumber_2StringToNumberx3*
out_type0
6
StringToNumber_3StringToNumberx1*
out_type0
9
BitcastBitcastStringToNumber_3*
T0*

type0
6
StringToNumber_4StringToNumberx1*
out_type0
;
	Bitcast_1BitcastStringToNumber_4*
T0*

type0	"Ñ