<abi-corpus version='2.1' soname='libstackreel.so.1'>
  <elf-function-symbols>
    <elf-symbol name='reel_collector_destroy' version='STACKREEL_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='reel_convert' version='STACKREEL_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='reel_fail' version='STACKREEL_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='reel_filter_options' version='STACKREEL_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='reel_frame_at' version='STACKREEL_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='reel_function_at' version='STACKREEL_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='reel_input_format' version='STACKREEL_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='reel_label_at' version='STACKREEL_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='reel_metric_seconds' version='STACKREEL_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='reel_mode_name' version='STACKREEL_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='reel_output_format' version='STACKREEL_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='reel_pair_value' version='STACKREEL_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='reel_parse_duration' version='STACKREEL_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='reel_reader_close' version='STACKREEL_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='reel_reader_flags' version='STACKREEL_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='reel_reader_info' version='STACKREEL_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='reel_reader_next' version='STACKREEL_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='reel_reader_open' version='STACKREEL_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='reel_reader_open_many' version='STACKREEL_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='reel_reader_open_memory' version='STACKREEL_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='reel_reader_prefer_times' version='STACKREEL_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='reel_reader_statistic' version='STACKREEL_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='reel_replay' version='STACKREEL_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='reel_run' version='STACKREEL_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='reel_sink_printf' version='STACKREEL_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='reel_sink_write' version='STACKREEL_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='reel_stack_at' version='STACKREEL_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='reel_string_at' version='STACKREEL_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='reel_tee' version='STACKREEL_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='reel_thread_at' version='STACKREEL_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='reel_version' version='STACKREEL_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='reel_walk' version='STACKREEL_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='reel_writer_add' version='STACKREEL_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='reel_writer_add_named' version='STACKREEL_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='reel_writer_close' version='STACKREEL_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='reel_writer_collector' version='STACKREEL_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='reel_writer_flush' version='STACKREEL_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='reel_writer_frame' version='STACKREEL_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='reel_writer_function' version='STACKREEL_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='reel_writer_label' version='STACKREEL_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='reel_writer_open' version='STACKREEL_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='reel_writer_open_callback' version='STACKREEL_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='reel_writer_open_fd' version='STACKREEL_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='reel_writer_recycle' version='STACKREEL_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='reel_writer_stack' version='STACKREEL_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='reel_writer_string' version='STACKREEL_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='reel_writer_thread' version='STACKREEL_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
  </elf-function-symbols>
  <abi-instr address-size='64' path='formats.c' language='LANG_C11'>
    <class-decl name='reel_format' size-in-bits='512' is-struct='yes' visibility='default' id='type-id-1'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='type-id-2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='name' type-id='type-id-3' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='description' type-id='type-id-3' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='create' type-id='type-id-4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='extensions' type-id='type-id-5' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='settings' type-id='type-id-6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='flags' type-id='type-id-7' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='data' type-id='type-id-8' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='reel_option' size-in-bits='192' is-struct='yes' naming-typedef-id='type-id-9' visibility='default' id='type-id-10'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='name' type-id='type-id-3' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='argument' type-id='type-id-3' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='help' type-id='type-id-3' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='reel_outcome' size-in-bits='256' is-struct='yes' naming-typedef-id='type-id-11' visibility='default' id='type-id-12'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='type-id-2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='samples' type-id='type-id-13' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='kept_samples' type-id='type-id-13' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='flags' type-id='type-id-13' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='reel_output_context' size-in-bits='704' is-struct='yes' naming-typedef-id='type-id-14' visibility='default' id='type-id-15'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='format' type-id='type-id-16' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='sink' type-id='type-id-17' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='settings' type-id='type-id-18' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='input_name' type-id='type-id-3' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='baseline_name' type-id='type-id-3' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='reader' type-id='type-id-19' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='filters' type-id='type-id-18' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='outcome' type-id='type-id-20' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='warn' type-id='type-id-21' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='user' type-id='type-id-8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='max_memory' type-id='type-id-13' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='reel_format' type-id='type-id-1' id='type-id-22'/>
    <typedef-decl name='reel_option' type-id='type-id-10' id='type-id-9'/>
    <typedef-decl name='reel_outcome' type-id='type-id-12' id='type-id-11'/>
    <typedef-decl name='reel_output_context' type-id='type-id-15' id='type-id-14'/>
    <pointer-type-def type-id='type-id-23' size-in-bits='64' id='type-id-4'/>
    <qualified-type-def type-id='type-id-22' const='yes' id='type-id-24'/>
    <pointer-type-def type-id='type-id-24' size-in-bits='64' id='type-id-16'/>
    <qualified-type-def type-id='type-id-9' const='yes' id='type-id-25'/>
    <pointer-type-def type-id='type-id-25' size-in-bits='64' id='type-id-6'/>
    <qualified-type-def type-id='type-id-14' const='yes' id='type-id-26'/>
    <pointer-type-def type-id='type-id-26' size-in-bits='64' id='type-id-27'/>
    <pointer-type-def type-id='type-id-11' size-in-bits='64' id='type-id-20'/>
    <class-decl name='reel_reader' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-28'/>
    <class-decl name='reel_sink' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-29'/>
    <class-decl name='reel_tables' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-30'/>
    <function-decl name='reel_output_format' mangled-name='reel_output_format' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='reel_output_format@@STACKREEL_1.0'>
      <parameter type-id='type-id-2' name='index'/>
      <return type-id='type-id-16'/>
    </function-decl>
    <function-type size-in-bits='64' id='type-id-23'>
      <parameter type-id='type-id-27'/>
      <parameter type-id='type-id-31'/>
      <return type-id='type-id-32'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-33'>
      <parameter type-id='type-id-8'/>
      <parameter type-id='type-id-34'/>
      <parameter type-id='type-id-31'/>
      <return type-id='type-id-35'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-36'>
      <parameter type-id='type-id-8'/>
      <parameter type-id='type-id-37'/>
      <parameter type-id='type-id-38'/>
      <parameter type-id='type-id-31'/>
      <return type-id='type-id-35'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-39'>
      <parameter type-id='type-id-8'/>
      <parameter type-id='type-id-37'/>
      <parameter type-id='type-id-31'/>
      <return type-id='type-id-35'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-40'>
      <parameter type-id='type-id-8'/>
      <return type-id='type-id-41'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-42'>
      <parameter type-id='type-id-8'/>
      <parameter type-id='type-id-3'/>
      <return type-id='type-id-41'/>
    </function-type>
  </abi-instr>
  <abi-instr address-size='64' path='job.c' language='LANG_C11'>
    <class-decl name='reel_job' size-in-bits='576' is-struct='yes' naming-typedef-id='type-id-43' visibility='default' id='type-id-44'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='type-id-2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='inputs' type-id='type-id-5' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='baseline' type-id='type-id-5' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='reader' type-id='type-id-45' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='filters' type-id='type-id-18' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='outputs' type-id='type-id-46' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='collectors' type-id='type-id-47' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='settings' type-id='type-id-18' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='plugins' type-id='type-id-5' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='reel_output' size-in-bits='128' is-struct='yes' naming-typedef-id='type-id-48' visibility='default' id='type-id-49'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='path' type-id='type-id-3' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='format' type-id='type-id-3' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='reel_job' type-id='type-id-44' id='type-id-43'/>
    <typedef-decl name='reel_output' type-id='type-id-49' id='type-id-48'/>
    <qualified-type-def type-id='type-id-32' const='yes' id='type-id-50'/>
    <pointer-type-def type-id='type-id-50' size-in-bits='64' id='type-id-47'/>
    <qualified-type-def type-id='type-id-43' const='yes' id='type-id-51'/>
    <pointer-type-def type-id='type-id-51' size-in-bits='64' id='type-id-52'/>
    <qualified-type-def type-id='type-id-48' const='yes' id='type-id-53'/>
    <pointer-type-def type-id='type-id-53' size-in-bits='64' id='type-id-46'/>
    <class-decl name='reel_tables' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-54'/>
    <function-decl name='reel_run' mangled-name='reel_run' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='reel_run@@STACKREEL_1.0'>
      <parameter type-id='type-id-52' name='job'/>
      <parameter type-id='type-id-20' name='outcome'/>
      <parameter type-id='type-id-31' name='error'/>
      <return type-id='type-id-35'/>
    </function-decl>
    <function-decl name='reel_convert' mangled-name='reel_convert' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='reel_convert@@STACKREEL_1.0'>
      <parameter type-id='type-id-3' name='input'/>
      <parameter type-id='type-id-3' name='output'/>
      <parameter type-id='type-id-3' name='format'/>
      <parameter type-id='type-id-45' name='options'/>
      <parameter type-id='type-id-31' name='error'/>
      <return type-id='type-id-35'/>
    </function-decl>
    <function-type size-in-bits='64' id='type-id-55'>
      <parameter type-id='type-id-8'/>
      <parameter type-id='type-id-56'/>
      <return type-id='type-id-57'/>
    </function-type>
  </abi-instr>
  <abi-instr address-size='64' path='tee.c' language='LANG_C11'>
    <class-decl name='reel_tables' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-58'/>
    <function-decl name='reel_tee' mangled-name='reel_tee' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='reel_tee@@STACKREEL_1.0'>
      <parameter type-id='type-id-47' name='collectors'/>
      <parameter type-id='type-id-31' name='error'/>
      <return type-id='type-id-32'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='rules.c' language='LANG_C11'>
    <function-decl name='reel_filter_options' mangled-name='reel_filter_options' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='reel_filter_options@@STACKREEL_1.0'>
      <return type-id='type-id-6'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='error.c' language='LANG_C11'>
    <type-decl name='char' size-in-bits='8' id='type-id-59'/>
    <array-type-def dimensions='1' type-id='type-id-59' size-in-bits='8192' id='type-id-60'>
      <subrange length='1024' type-id='type-id-61' id='type-id-62'/>
    </array-type-def>
    <enum-decl name='reel_status' naming-typedef-id='type-id-35' id='type-id-63'>
      <underlying-type type-id='type-id-64'/>
      <enumerator name='REEL_OK' value='0'/>
      <enumerator name='REEL_ERROR_IO' value='1'/>
      <enumerator name='REEL_ERROR_MEMORY' value='2'/>
      <enumerator name='REEL_ERROR_ARGUMENT' value='3'/>
      <enumerator name='REEL_ERROR_FORMAT' value='4'/>
      <enumerator name='REEL_ERROR_DAMAGED' value='5'/>
      <enumerator name='REEL_ERROR_NEWER' value='6'/>
      <enumerator name='REEL_ERROR_LIMIT' value='7'/>
      <enumerator name='REEL_ERROR_UNSUPPORTED' value='8'/>
      <enumerator name='REEL_ERROR_CANCELLED' value='9'/>
      <enumerator name='REEL_ERROR_COLLECTOR' value='10'/>
    </enum-decl>
    <type-decl name='int' size-in-bits='32' id='type-id-65'/>
    <class-decl name='reel_error' size-in-bits='8384' is-struct='yes' naming-typedef-id='type-id-66' visibility='default' id='type-id-67'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='code' type-id='type-id-35' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='system_errno' type-id='type-id-65' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='offset' type-id='type-id-13' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='line' type-id='type-id-13' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='message' type-id='type-id-60' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='__uint64_t' type-id='type-id-61' id='type-id-68'/>
    <typedef-decl name='reel_error' type-id='type-id-67' id='type-id-66'/>
    <typedef-decl name='reel_status' type-id='type-id-63' id='type-id-35'/>
    <typedef-decl name='uint64_t' type-id='type-id-68' id='type-id-13'/>
    <type-decl name='unnamed-enum-underlying-type-32' is-anonymous='yes' size-in-bits='32' alignment-in-bits='32' id='type-id-64'/>
    <type-decl name='unsigned long int' size-in-bits='64' id='type-id-61'/>
    <qualified-type-def type-id='type-id-59' const='yes' id='type-id-69'/>
    <pointer-type-def type-id='type-id-69' size-in-bits='64' id='type-id-3'/>
    <pointer-type-def type-id='type-id-66' size-in-bits='64' id='type-id-31'/>
    <type-decl name='variadic parameter type' id='type-id-70'/>
    <function-decl name='reel_fail' mangled-name='reel_fail' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='reel_fail@@STACKREEL_1.0'>
      <parameter type-id='type-id-31' name='error'/>
      <parameter type-id='type-id-35' name='code'/>
      <parameter type-id='type-id-3' name='format'/>
      <parameter is-variadic='yes'/>
      <return type-id='type-id-35'/>
    </function-decl>
    <function-decl name='reel_version' mangled-name='reel_version' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='reel_version@@STACKREEL_1.0'>
      <return type-id='type-id-3'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='text.c' language='LANG_C11'>
    <type-decl name='long int' size-in-bits='64' id='type-id-71'/>
    <class-decl name='reel_pair' size-in-bits='128' is-struct='yes' naming-typedef-id='type-id-72' visibility='default' id='type-id-73'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='key' type-id='type-id-3' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='value' type-id='type-id-3' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='__int64_t' type-id='type-id-71' id='type-id-74'/>
    <typedef-decl name='int64_t' type-id='type-id-74' id='type-id-75'/>
    <typedef-decl name='reel_pair' type-id='type-id-73' id='type-id-72'/>
    <qualified-type-def type-id='type-id-72' const='yes' id='type-id-76'/>
    <pointer-type-def type-id='type-id-76' size-in-bits='64' id='type-id-18'/>
    <pointer-type-def type-id='type-id-75' size-in-bits='64' id='type-id-77'/>
    <function-decl name='reel_parse_duration' mangled-name='reel_parse_duration' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='reel_parse_duration@@STACKREEL_1.0'>
      <parameter type-id='type-id-3' name='text'/>
      <parameter type-id='type-id-77' name='nanoseconds'/>
      <parameter type-id='type-id-31' name='error'/>
      <return type-id='type-id-35'/>
    </function-decl>
    <function-decl name='reel_pair_value' mangled-name='reel_pair_value' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='reel_pair_value@@STACKREEL_1.0'>
      <parameter type-id='type-id-18' name='pairs'/>
      <parameter type-id='type-id-3' name='key'/>
      <return type-id='type-id-3'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='sink.c' language='LANG_C11'>
    <typedef-decl name='reel_sink' type-id='type-id-78' id='type-id-79'/>
    <typedef-decl name='size_t' type-id='type-id-61' id='type-id-2'/>
    <pointer-type-def type-id='type-id-79' size-in-bits='64' id='type-id-17'/>
    <pointer-type-def type-id='type-id-41' size-in-bits='64' id='type-id-8'/>
    <type-decl name='void' id='type-id-41'/>
    <class-decl name='reel_sink' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-78'/>
    <function-decl name='reel_sink_write' mangled-name='reel_sink_write' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='reel_sink_write@@STACKREEL_1.0'>
      <parameter type-id='type-id-17' name='sink'/>
      <parameter type-id='type-id-8' name='bytes'/>
      <parameter type-id='type-id-2' name='length'/>
      <return type-id='type-id-41'/>
    </function-decl>
    <function-decl name='reel_sink_printf' mangled-name='reel_sink_printf' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='reel_sink_printf@@STACKREEL_1.0'>
      <parameter type-id='type-id-17' name='sink'/>
      <parameter type-id='type-id-3' name='format'/>
      <parameter is-variadic='yes'/>
      <return type-id='type-id-41'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='collector.c' language='LANG_C11'>
    <type-decl name='double' size-in-bits='64' id='type-id-80'/>
    <class-decl name='reel_batch' size-in-bits='576' is-struct='yes' naming-typedef-id='type-id-81' visibility='default' id='type-id-82'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='count' type-id='type-id-2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='stacks' type-id='type-id-83' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='counts' type-id='type-id-84' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='weights' type-id='type-id-84' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='values' type-id='type-id-85' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='threads' type-id='type-id-83' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='states' type-id='type-id-86' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='times' type-id='type-id-84' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='labels' type-id='type-id-83' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='reel_collector' size-in-bits='512' is-struct='yes' naming-typedef-id='type-id-87' visibility='default' id='type-id-88'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='type-id-2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='self' type-id='type-id-8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='needs' type-id='type-id-7' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='begin' type-id='type-id-89' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='samples' type-id='type-id-90' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='retire' type-id='type-id-91' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='finish' type-id='type-id-89' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='destroy' type-id='type-id-92' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='reel_info' size-in-bits='1088' is-struct='yes' naming-typedef-id='type-id-93' visibility='default' id='type-id-94'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='type-id-2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='format' type-id='type-id-3' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='producer' type-id='type-id-3' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='columns' type-id='type-id-7' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='224'>
        <var-decl name='known' type-id='type-id-7' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='mode' type-id='type-id-7' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='288'>
        <var-decl name='clock' type-id='type-id-7' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='start_ns' type-id='type-id-75' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='unix_start_ns' type-id='type-id-75' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='interval_ns' type-id='type-id-75' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='time_resolution_ns' type-id='type-id-75' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='duration_seconds' type-id='type-id-80' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='attempts_per_second' type-id='type-id-80' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='failed_percent' type-id='type-id-80' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='missed_percent' type-id='type-id-80' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='832'>
        <var-decl name='lost_samples' type-id='type-id-13' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='896'>
        <var-decl name='metrics' type-id='type-id-95' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='960'>
        <var-decl name='metric_count' type-id='type-id-7' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='992'>
        <var-decl name='metric' type-id='type-id-7' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1024'>
        <var-decl name='properties' type-id='type-id-18' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='reel_metric' size-in-bits='192' is-struct='yes' naming-typedef-id='type-id-96' visibility='default' id='type-id-97'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='name' type-id='type-id-3' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='unit' type-id='type-id-3' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='decimals' type-id='type-id-7' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='160'>
        <var-decl name='flags' type-id='type-id-7' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='__uint32_t' type-id='type-id-98' id='type-id-99'/>
    <typedef-decl name='__uint8_t' type-id='type-id-100' id='type-id-101'/>
    <typedef-decl name='reel_batch' type-id='type-id-82' id='type-id-81'/>
    <typedef-decl name='reel_collector' type-id='type-id-88' id='type-id-87'/>
    <typedef-decl name='reel_info' type-id='type-id-94' id='type-id-93'/>
    <typedef-decl name='reel_metric' type-id='type-id-97' id='type-id-96'/>
    <typedef-decl name='reel_tables' type-id='type-id-102' id='type-id-103'/>
    <typedef-decl name='uint32_t' type-id='type-id-99' id='type-id-7'/>
    <typedef-decl name='uint8_t' type-id='type-id-101' id='type-id-104'/>
    <type-decl name='unsigned char' size-in-bits='8' id='type-id-100'/>
    <type-decl name='unsigned int' size-in-bits='32' id='type-id-98'/>
    <qualified-type-def type-id='type-id-75' const='yes' id='type-id-105'/>
    <pointer-type-def type-id='type-id-105' size-in-bits='64' id='type-id-84'/>
    <qualified-type-def type-id='type-id-84' const='yes' id='type-id-106'/>
    <pointer-type-def type-id='type-id-106' size-in-bits='64' id='type-id-85'/>
    <qualified-type-def type-id='type-id-81' const='yes' id='type-id-107'/>
    <pointer-type-def type-id='type-id-107' size-in-bits='64' id='type-id-38'/>
    <qualified-type-def type-id='type-id-87' const='yes' id='type-id-108'/>
    <pointer-type-def type-id='type-id-108' size-in-bits='64' id='type-id-32'/>
    <qualified-type-def type-id='type-id-93' const='yes' id='type-id-109'/>
    <pointer-type-def type-id='type-id-109' size-in-bits='64' id='type-id-34'/>
    <qualified-type-def type-id='type-id-96' const='yes' id='type-id-110'/>
    <pointer-type-def type-id='type-id-110' size-in-bits='64' id='type-id-95'/>
    <qualified-type-def type-id='type-id-103' const='yes' id='type-id-111'/>
    <pointer-type-def type-id='type-id-111' size-in-bits='64' id='type-id-37'/>
    <qualified-type-def type-id='type-id-7' const='yes' id='type-id-112'/>
    <pointer-type-def type-id='type-id-112' size-in-bits='64' id='type-id-83'/>
    <qualified-type-def type-id='type-id-104' const='yes' id='type-id-113'/>
    <pointer-type-def type-id='type-id-113' size-in-bits='64' id='type-id-86'/>
    <pointer-type-def type-id='type-id-33' size-in-bits='64' id='type-id-89'/>
    <pointer-type-def type-id='type-id-36' size-in-bits='64' id='type-id-90'/>
    <pointer-type-def type-id='type-id-39' size-in-bits='64' id='type-id-91'/>
    <pointer-type-def type-id='type-id-40' size-in-bits='64' id='type-id-92'/>
    <class-decl name='reel_tables' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-102'/>
    <function-decl name='reel_collector_destroy' mangled-name='reel_collector_destroy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='reel_collector_destroy@@STACKREEL_1.0'>
      <parameter type-id='type-id-32' name='collector'/>
      <return type-id='type-id-41'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='metadata.c' language='LANG_C11'>
    <function-decl name='reel_metric_seconds' mangled-name='reel_metric_seconds' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='reel_metric_seconds@@STACKREEL_1.0'>
      <parameter type-id='type-id-34' name='info'/>
      <parameter type-id='type-id-7' name='metric'/>
      <return type-id='type-id-80'/>
    </function-decl>
    <function-decl name='reel_mode_name' mangled-name='reel_mode_name' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='reel_mode_name@@STACKREEL_1.0'>
      <parameter type-id='type-id-7' name='mode'/>
      <return type-id='type-id-3'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='tables.c' language='LANG_C11'>
    <type-decl name='bool' size-in-bits='8' id='type-id-57'/>
    <class-decl name='reel_frame' size-in-bits='320' is-struct='yes' naming-typedef-id='type-id-114' visibility='default' id='type-id-115'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='address' type-id='type-id-13' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='offset' type-id='type-id-7' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='function' type-id='type-id-7' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='spelling' type-id='type-id-7' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='160'>
        <var-decl name='line' type-id='type-id-116' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='end_line' type-id='type-id-116' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='224'>
        <var-decl name='column' type-id='type-id-116' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='end_column' type-id='type-id-116' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='288'>
        <var-decl name='opcode' type-id='type-id-117' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='304'>
        <var-decl name='kind' type-id='type-id-104' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='312'>
        <var-decl name='flags' type-id='type-id-104' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='reel_function' size-in-bits='160' is-struct='yes' naming-typedef-id='type-id-118' visibility='default' id='type-id-119'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='name' type-id='type-id-7' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='file' type-id='type-id-7' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='module' type-id='type-id-7' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='symbol' type-id='type-id-7' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='first_line' type-id='type-id-116' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='reel_label' size-in-bits='192' is-struct='yes' naming-typedef-id='type-id-120' visibility='default' id='type-id-121'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='number' type-id='type-id-75' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='rest' type-id='type-id-7' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='key' type-id='type-id-7' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='text' type-id='type-id-7' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='160'>
        <var-decl name='unit' type-id='type-id-7' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='reel_site' size-in-bits='512' is-struct='yes' naming-typedef-id='type-id-122' visibility='default' id='type-id-123'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='name' type-id='type-id-124' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='file' type-id='type-id-124' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='module' type-id='type-id-124' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='address' type-id='type-id-13' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='line' type-id='type-id-116' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='480'>
        <var-decl name='kind' type-id='type-id-104' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='reel_stack' size-in-bits='96' is-struct='yes' naming-typedef-id='type-id-125' visibility='default' id='type-id-126'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='parent' type-id='type-id-7' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='frame' type-id='type-id-7' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='depth' type-id='type-id-7' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='reel_string' size-in-bits='128' is-struct='yes' naming-typedef-id='type-id-124' visibility='default' id='type-id-127'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='data' type-id='type-id-3' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='length' type-id='type-id-2' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='reel_thread' size-in-bits='256' is-struct='yes' naming-typedef-id='type-id-128' visibility='default' id='type-id-129'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='tid' type-id='type-id-13' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='pid' type-id='type-id-7' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='interpreter' type-id='type-id-7' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='name' type-id='type-id-7' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='160'>
        <var-decl name='spelling' type-id='type-id-7' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='origin' type-id='type-id-7' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='224'>
        <var-decl name='flags' type-id='type-id-7' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='__int32_t' type-id='type-id-65' id='type-id-130'/>
    <typedef-decl name='__uint16_t' type-id='type-id-131' id='type-id-132'/>
    <typedef-decl name='int32_t' type-id='type-id-130' id='type-id-116'/>
    <typedef-decl name='reel_frame' type-id='type-id-115' id='type-id-114'/>
    <typedef-decl name='reel_function' type-id='type-id-119' id='type-id-118'/>
    <typedef-decl name='reel_label' type-id='type-id-121' id='type-id-120'/>
    <typedef-decl name='reel_site' type-id='type-id-123' id='type-id-122'/>
    <typedef-decl name='reel_stack' type-id='type-id-126' id='type-id-125'/>
    <typedef-decl name='reel_string' type-id='type-id-127' id='type-id-124'/>
    <typedef-decl name='reel_thread' type-id='type-id-129' id='type-id-128'/>
    <typedef-decl name='uint16_t' type-id='type-id-132' id='type-id-117'/>
    <type-decl name='unsigned short int' size-in-bits='16' id='type-id-131'/>
    <qualified-type-def type-id='type-id-114' const='yes' id='type-id-133'/>
    <pointer-type-def type-id='type-id-133' size-in-bits='64' id='type-id-134'/>
    <qualified-type-def type-id='type-id-118' const='yes' id='type-id-135'/>
    <pointer-type-def type-id='type-id-135' size-in-bits='64' id='type-id-136'/>
    <qualified-type-def type-id='type-id-120' const='yes' id='type-id-137'/>
    <pointer-type-def type-id='type-id-137' size-in-bits='64' id='type-id-138'/>
    <qualified-type-def type-id='type-id-125' const='yes' id='type-id-139'/>
    <pointer-type-def type-id='type-id-139' size-in-bits='64' id='type-id-140'/>
    <qualified-type-def type-id='type-id-128' const='yes' id='type-id-141'/>
    <pointer-type-def type-id='type-id-141' size-in-bits='64' id='type-id-142'/>
    <pointer-type-def type-id='type-id-122' size-in-bits='64' id='type-id-143'/>
    <pointer-type-def type-id='type-id-7' size-in-bits='64' id='type-id-144'/>
    <function-decl name='reel_string_at' mangled-name='reel_string_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='reel_string_at@@STACKREEL_1.0'>
      <parameter type-id='type-id-37' name='tables'/>
      <parameter type-id='type-id-7' name='id'/>
      <return type-id='type-id-124'/>
    </function-decl>
    <function-decl name='reel_function_at' mangled-name='reel_function_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='reel_function_at@@STACKREEL_1.0'>
      <parameter type-id='type-id-37' name='tables'/>
      <parameter type-id='type-id-7' name='id'/>
      <return type-id='type-id-136'/>
    </function-decl>
    <function-decl name='reel_frame_at' mangled-name='reel_frame_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='reel_frame_at@@STACKREEL_1.0'>
      <parameter type-id='type-id-37' name='tables'/>
      <parameter type-id='type-id-7' name='id'/>
      <return type-id='type-id-134'/>
    </function-decl>
    <function-decl name='reel_stack_at' mangled-name='reel_stack_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='reel_stack_at@@STACKREEL_1.0'>
      <parameter type-id='type-id-37' name='tables'/>
      <parameter type-id='type-id-7' name='id'/>
      <return type-id='type-id-140'/>
    </function-decl>
    <function-decl name='reel_thread_at' mangled-name='reel_thread_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='reel_thread_at@@STACKREEL_1.0'>
      <parameter type-id='type-id-37' name='tables'/>
      <parameter type-id='type-id-7' name='id'/>
      <return type-id='type-id-142'/>
    </function-decl>
    <function-decl name='reel_label_at' mangled-name='reel_label_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='reel_label_at@@STACKREEL_1.0'>
      <parameter type-id='type-id-37' name='tables'/>
      <parameter type-id='type-id-7' name='id'/>
      <return type-id='type-id-138'/>
    </function-decl>
    <function-decl name='reel_walk' mangled-name='reel_walk' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='reel_walk@@STACKREEL_1.0'>
      <parameter type-id='type-id-37' name='tables'/>
      <parameter type-id='type-id-144' name='stack'/>
      <parameter type-id='type-id-143' name='site'/>
      <return type-id='type-id-57'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='open.c' language='LANG_C11'>
    <class-decl name='reel_progress' size-in-bits='192' is-struct='yes' naming-typedef-id='type-id-145' visibility='default' id='type-id-146'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='samples' type-id='type-id-13' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='bytes' type-id='type-id-13' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='total_bytes' type-id='type-id-13' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='reel_reader_options' size-in-bits='832' is-struct='yes' naming-typedef-id='type-id-147' visibility='default' id='type-id-148'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='type-id-2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='format' type-id='type-id-3' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='metric' type-id='type-id-3' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='event' type-id='type-id-3' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='symbols' type-id='type-id-3' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='warn' type-id='type-id-21' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='progress' type-id='type-id-149' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='user' type-id='type-id-8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='interval_ns' type-id='type-id-75' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='max_memory' type-id='type-id-13' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='table_bytes' type-id='type-id-13' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='flags' type-id='type-id-13' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='threads' type-id='type-id-13' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='reel_progress' type-id='type-id-146' id='type-id-145'/>
    <typedef-decl name='reel_progress_fn' type-id='type-id-150' id='type-id-149'/>
    <typedef-decl name='reel_reader' type-id='type-id-151' id='type-id-152'/>
    <typedef-decl name='reel_reader_options' type-id='type-id-148' id='type-id-147'/>
    <pointer-type-def type-id='type-id-55' size-in-bits='64' id='type-id-150'/>
    <qualified-type-def type-id='type-id-3' const='yes' id='type-id-153'/>
    <pointer-type-def type-id='type-id-153' size-in-bits='64' id='type-id-5'/>
    <qualified-type-def type-id='type-id-145' const='yes' id='type-id-154'/>
    <pointer-type-def type-id='type-id-154' size-in-bits='64' id='type-id-56'/>
    <qualified-type-def type-id='type-id-147' const='yes' id='type-id-155'/>
    <pointer-type-def type-id='type-id-155' size-in-bits='64' id='type-id-45'/>
    <pointer-type-def type-id='type-id-152' size-in-bits='64' id='type-id-156'/>
    <class-decl name='reel_reader' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-151'/>
    <function-decl name='reel_reader_open' mangled-name='reel_reader_open' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='reel_reader_open@@STACKREEL_1.0'>
      <parameter type-id='type-id-3' name='path'/>
      <parameter type-id='type-id-45' name='options'/>
      <parameter type-id='type-id-31' name='error'/>
      <return type-id='type-id-156'/>
    </function-decl>
    <function-decl name='reel_reader_open_many' mangled-name='reel_reader_open_many' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='reel_reader_open_many@@STACKREEL_1.0'>
      <parameter type-id='type-id-5' name='paths'/>
      <parameter type-id='type-id-45' name='options'/>
      <parameter type-id='type-id-31' name='error'/>
      <return type-id='type-id-156'/>
    </function-decl>
    <function-decl name='reel_reader_open_memory' mangled-name='reel_reader_open_memory' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='reel_reader_open_memory@@STACKREEL_1.0'>
      <parameter type-id='type-id-8' name='bytes'/>
      <parameter type-id='type-id-2' name='length'/>
      <parameter type-id='type-id-45' name='options'/>
      <parameter type-id='type-id-31' name='error'/>
      <return type-id='type-id-156'/>
    </function-decl>
    <function-decl name='reel_reader_close' mangled-name='reel_reader_close' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='reel_reader_close@@STACKREEL_1.0'>
      <parameter type-id='type-id-156' name='reader'/>
      <return type-id='type-id-41'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='pull.c' language='LANG_C11'>
    <pointer-type-def type-id='type-id-38' size-in-bits='64' id='type-id-157'/>
    <qualified-type-def type-id='type-id-152' const='yes' id='type-id-158'/>
    <pointer-type-def type-id='type-id-158' size-in-bits='64' id='type-id-19'/>
    <pointer-type-def type-id='type-id-37' size-in-bits='64' id='type-id-159'/>
    <pointer-type-def type-id='type-id-13' size-in-bits='64' id='type-id-160'/>
    <function-decl name='reel_reader_next' mangled-name='reel_reader_next' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='reel_reader_next@@STACKREEL_1.0'>
      <parameter type-id='type-id-156' name='reader'/>
      <parameter type-id='type-id-7' name='needs'/>
      <parameter type-id='type-id-159' name='tables'/>
      <parameter type-id='type-id-157' name='batch'/>
      <parameter type-id='type-id-31' name='error'/>
      <return type-id='type-id-35'/>
    </function-decl>
    <function-decl name='reel_replay' mangled-name='reel_replay' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='reel_replay@@STACKREEL_1.0'>
      <parameter type-id='type-id-156' name='reader'/>
      <parameter type-id='type-id-32' name='collector'/>
      <parameter type-id='type-id-31' name='error'/>
      <return type-id='type-id-35'/>
    </function-decl>
    <function-decl name='reel_reader_info' mangled-name='reel_reader_info' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='reel_reader_info@@STACKREEL_1.0'>
      <parameter type-id='type-id-19' name='reader'/>
      <return type-id='type-id-34'/>
    </function-decl>
    <function-decl name='reel_reader_prefer_times' mangled-name='reel_reader_prefer_times' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='reel_reader_prefer_times@@STACKREEL_1.0'>
      <parameter type-id='type-id-156' name='reader'/>
      <parameter type-id='type-id-75' name='from_ns'/>
      <parameter type-id='type-id-75' name='to_ns'/>
      <return type-id='type-id-41'/>
    </function-decl>
    <function-decl name='reel_reader_flags' mangled-name='reel_reader_flags' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='reel_reader_flags@@STACKREEL_1.0'>
      <parameter type-id='type-id-19' name='reader'/>
      <return type-id='type-id-7'/>
    </function-decl>
    <function-decl name='reel_reader_statistic' mangled-name='reel_reader_statistic' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='reel_reader_statistic@@STACKREEL_1.0'>
      <parameter type-id='type-id-19' name='reader'/>
      <parameter type-id='type-id-2' name='index'/>
      <parameter type-id='type-id-160' name='value'/>
      <return type-id='type-id-3'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='formats.c' language='LANG_C11'>
    <function-decl name='reel_input_format' mangled-name='reel_input_format' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='reel_input_format@@STACKREEL_1.0'>
      <parameter type-id='type-id-2' name='index'/>
      <return type-id='type-id-18'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='writer.c' language='LANG_C11'>
    <class-decl name='reel_sample' size-in-bits='320' is-struct='yes' naming-typedef-id='type-id-161' visibility='default' id='type-id-162'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='type-id-2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='values' type-id='type-id-84' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='time_ns' type-id='type-id-75' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='stack' type-id='type-id-7' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='224'>
        <var-decl name='thread' type-id='type-id-7' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='labels' type-id='type-id-7' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='288'>
        <var-decl name='state' type-id='type-id-7' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='reel_writer_options' size-in-bits='512' is-struct='yes' naming-typedef-id='type-id-163' visibility='default' id='type-id-164'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='type-id-2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='info' type-id='type-id-34' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='warn' type-id='type-id-21' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='user' type-id='type-id-8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='flags' type-id='type-id-13' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='format' type-id='type-id-7' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='352'>
        <var-decl name='level' type-id='type-id-7' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='time_resolution_ns' type-id='type-id-75' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='chunk_rows' type-id='type-id-7' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='480'>
        <var-decl name='segment_rows' type-id='type-id-7' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='reel_sample' type-id='type-id-162' id='type-id-161'/>
    <typedef-decl name='reel_warn_fn' type-id='type-id-165' id='type-id-21'/>
    <typedef-decl name='reel_write_fn' type-id='type-id-166' id='type-id-167'/>
    <typedef-decl name='reel_writer' type-id='type-id-168' id='type-id-169'/>
    <typedef-decl name='reel_writer_options' type-id='type-id-164' id='type-id-163'/>
    <qualified-type-def type-id='type-id-161' const='yes' id='type-id-170'/>
    <pointer-type-def type-id='type-id-170' size-in-bits='64' id='type-id-171'/>
    <qualified-type-def type-id='type-id-122' const='yes' id='type-id-172'/>
    <pointer-type-def type-id='type-id-172' size-in-bits='64' id='type-id-173'/>
    <qualified-type-def type-id='type-id-163' const='yes' id='type-id-174'/>
    <pointer-type-def type-id='type-id-174' size-in-bits='64' id='type-id-175'/>
    <pointer-type-def type-id='type-id-176' size-in-bits='64' id='type-id-166'/>
    <pointer-type-def type-id='type-id-169' size-in-bits='64' id='type-id-177'/>
    <pointer-type-def type-id='type-id-42' size-in-bits='64' id='type-id-165'/>
    <class-decl name='reel_writer' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-168'/>
    <function-decl name='reel_writer_flush' mangled-name='reel_writer_flush' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='reel_writer_flush@@STACKREEL_1.0'>
      <parameter type-id='type-id-177' name='writer'/>
      <parameter type-id='type-id-31' name='error'/>
      <return type-id='type-id-35'/>
    </function-decl>
    <function-decl name='reel_writer_string' mangled-name='reel_writer_string' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='reel_writer_string@@STACKREEL_1.0'>
      <parameter type-id='type-id-177' name='writer'/>
      <parameter type-id='type-id-124' name='text'/>
      <return type-id='type-id-7'/>
    </function-decl>
    <function-decl name='reel_writer_function' mangled-name='reel_writer_function' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='reel_writer_function@@STACKREEL_1.0'>
      <parameter type-id='type-id-177' name='writer'/>
      <parameter type-id='type-id-136' name='function'/>
      <return type-id='type-id-7'/>
    </function-decl>
    <function-decl name='reel_writer_frame' mangled-name='reel_writer_frame' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='reel_writer_frame@@STACKREEL_1.0'>
      <parameter type-id='type-id-177' name='writer'/>
      <parameter type-id='type-id-134' name='frame'/>
      <return type-id='type-id-7'/>
    </function-decl>
    <function-decl name='reel_writer_stack' mangled-name='reel_writer_stack' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='reel_writer_stack@@STACKREEL_1.0'>
      <parameter type-id='type-id-177' name='writer'/>
      <parameter type-id='type-id-7' name='parent'/>
      <parameter type-id='type-id-7' name='frame'/>
      <return type-id='type-id-7'/>
    </function-decl>
    <function-decl name='reel_writer_thread' mangled-name='reel_writer_thread' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='reel_writer_thread@@STACKREEL_1.0'>
      <parameter type-id='type-id-177' name='writer'/>
      <parameter type-id='type-id-142' name='thread'/>
      <return type-id='type-id-7'/>
    </function-decl>
    <function-decl name='reel_writer_label' mangled-name='reel_writer_label' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='reel_writer_label@@STACKREEL_1.0'>
      <parameter type-id='type-id-177' name='writer'/>
      <parameter type-id='type-id-138' name='label'/>
      <return type-id='type-id-7'/>
    </function-decl>
    <function-decl name='reel_writer_recycle' mangled-name='reel_writer_recycle' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='reel_writer_recycle@@STACKREEL_1.0'>
      <parameter type-id='type-id-177' name='writer'/>
      <return type-id='type-id-57'/>
    </function-decl>
    <function-decl name='reel_writer_add' mangled-name='reel_writer_add' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='reel_writer_add@@STACKREEL_1.0'>
      <parameter type-id='type-id-177' name='writer'/>
      <parameter type-id='type-id-171' name='sample'/>
      <parameter type-id='type-id-31' name='error'/>
      <return type-id='type-id-35'/>
    </function-decl>
    <function-decl name='reel_writer_add_named' mangled-name='reel_writer_add_named' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='reel_writer_add_named@@STACKREEL_1.0'>
      <parameter type-id='type-id-177' name='writer'/>
      <parameter type-id='type-id-171' name='sample'/>
      <parameter type-id='type-id-173' name='sites'/>
      <parameter type-id='type-id-2' name='depth'/>
      <parameter type-id='type-id-7' name='pid'/>
      <parameter type-id='type-id-13' name='tid'/>
      <parameter type-id='type-id-31' name='error'/>
      <return type-id='type-id-35'/>
    </function-decl>
    <function-decl name='reel_writer_collector' mangled-name='reel_writer_collector' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='reel_writer_collector@@STACKREEL_1.0'>
      <parameter type-id='type-id-177' name='writer'/>
      <return type-id='type-id-32'/>
    </function-decl>
    <function-decl name='reel_writer_close' mangled-name='reel_writer_close' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='reel_writer_close@@STACKREEL_1.0'>
      <parameter type-id='type-id-177' name='writer'/>
      <parameter type-id='type-id-34' name='info'/>
      <parameter type-id='type-id-31' name='error'/>
      <return type-id='type-id-35'/>
    </function-decl>
    <function-decl name='reel_writer_open' mangled-name='reel_writer_open' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='reel_writer_open@@STACKREEL_1.0'>
      <parameter type-id='type-id-3' name='path'/>
      <parameter type-id='type-id-175' name='options'/>
      <parameter type-id='type-id-31' name='error'/>
      <return type-id='type-id-177'/>
    </function-decl>
    <function-decl name='reel_writer_open_fd' mangled-name='reel_writer_open_fd' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='reel_writer_open_fd@@STACKREEL_1.0'>
      <parameter type-id='type-id-65' name='fd'/>
      <parameter type-id='type-id-175' name='options'/>
      <parameter type-id='type-id-31' name='error'/>
      <return type-id='type-id-177'/>
    </function-decl>
    <function-decl name='reel_writer_open_callback' mangled-name='reel_writer_open_callback' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='reel_writer_open_callback@@STACKREEL_1.0'>
      <parameter type-id='type-id-167' name='write'/>
      <parameter type-id='type-id-8' name='user'/>
      <parameter type-id='type-id-175' name='options'/>
      <parameter type-id='type-id-31' name='error'/>
      <return type-id='type-id-177'/>
    </function-decl>
    <function-type size-in-bits='64' id='type-id-176'>
      <parameter type-id='type-id-8'/>
      <parameter type-id='type-id-8'/>
      <parameter type-id='type-id-2'/>
      <return type-id='type-id-65'/>
    </function-type>
  </abi-instr>
</abi-corpus>
